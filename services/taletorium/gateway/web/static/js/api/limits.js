// The gateway's limits, so that a child is stopped before a refusal and not by one.

export const TITLE_CHARACTERS = 200;
export const NAME_CHARACTERS = 60;
export const WISH_CHARACTERS = 300;
export const PAGE_CHARACTERS = 2_000;
export const PAGES = 300;
export const STROKES = 500;
export const POINTS = 20_000;
