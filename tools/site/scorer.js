// Sphinx's own weights, with the lessons put first.
var Scorer = {
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
  score: ([page, , , , score]) => score + (/^notebooks|glossary/.test(page) ? 8 : 0),
};
