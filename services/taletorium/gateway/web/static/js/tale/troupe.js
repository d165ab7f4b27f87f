// The cast that is being chosen, which the screens before a tale share.

export const MOST_MEMBERS = 4;

/** `{ kind, name, portraitSvg }`, the hero first. */
export const troupe = [];

export const castOfTroupe = () => troupe.map(({ kind, name }) => ({ kind, name: name.trim() }));
