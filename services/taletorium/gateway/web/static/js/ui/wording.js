// Of the drawings that can be guessed: plurals, uncounted things and landmarks.
const NO_ARTICLE = /[^osu]s$|^the |^(asparagus|bread|broccoli|camouflage|grass|lightning|rain|toothpaste|yoga)$/i;

export const withArticle = (noun) =>
  NO_ARTICLE.test(noun) ? noun : `${/^(?!uni)[aeiou]|^hour/i.test(noun) ? "an" : "a"} ${noun}`;
