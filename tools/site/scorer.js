// Sphinx's own weights, raised for the lessons and for a title that holds the whole query.
var Scorer = {
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
  score([page, title, , , score]) {
    const query = new URLSearchParams(location.search).get("q")?.trim().toLowerCase();
    const isNamed = query && title.toLowerCase().includes(query);
    return score + (/^notebooks|glossary/.test(page) ? 8 : 0) + (isNamed ? 8 : 0);
  },
};
