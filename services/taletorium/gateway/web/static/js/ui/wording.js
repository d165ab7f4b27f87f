export const withArticle = (noun) => `${/^(?!uni)[aeiou]/i.test(noun) ? "an" : "a"} ${noun}`;
