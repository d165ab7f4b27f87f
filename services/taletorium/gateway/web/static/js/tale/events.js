// A tale as this device keeps it, and what each stored event does to it. JSON leaves out zeros and empty lists.

/** It has no pages yet: watching from sequence 0 brings them. */
export function newTale({ id, title, pageCount }, token, isOwner) {
  return { id, title, pageCount, token, isOwner, shelvedAt: Date.now(), sequence: 0, pages: [], outbox: [] };
}

/** Applies the tale's next event. Any other is a repeat, or is early and will come again in its turn. */
export function applyEvent(tale, event) {
  if (Number(event.sequence) !== tale.sequence + 1) return false;
  const { pageNumber, pageTold, doodleAdded, characterMoved, characterRemoved, moveUndone } = event;
  if (pageTold) tale.pages[pageNumber - 1] = { ...keptPage(pageTold), toldAt: tale.sequence + 1 };
  tale.sequence += 1;
  const page = tale.pages[pageNumber - 1];
  if (!page) return true; // another front end may draw before the first page
  page.revision = tale.sequence;
  if (doodleAdded) page.nodes.push(keptNode(doodleAdded.node));
  if (doodleAdded) page.addedIds.push(doodleAdded.node.id);
  if (characterRemoved) page.nodes = page.nodes.filter((node) => node.id !== characterRemoved.nodeId);
  if (characterMoved) {
    const box = wholeBox(characterMoved.box);
    page.nodes = page.nodes.map((node) => (node.id === characterMoved.nodeId ? { ...node, box } : node));
  }
  if (moveUndone) page.nodes = keptPage(moveUndone.page).nodes;
  if (doodleAdded || characterMoved || characterRemoved) page.moves += 1;
  if (moveUndone) page.moves -= 1;
  return true;
}

function keptPage({ number, text = "", nodes = [], isEnding = false }) {
  return { number, text, isEnding, nodes: nodes.map(keptNode), moves: 0, addedIds: [] };
}

/** The strokes are left out, since the page's picture has them. */
function keptNode({ id, name, box, mentions = [] }) {
  return { id, name, box: wholeBox(box), mentions: mentions.map((span) => ({ start: 0, ...span })) };
}

const wholeBox = (box) => ({ x0: 0, y0: 0, ...box });
