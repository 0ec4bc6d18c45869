// Matching what a person types, whatever its case, accents, punctuation or plural.

// Letters that are not a base letter with an accent.
const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ" };
const SPECIAL_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");
const PHRASE_OR_WORD = /["“”„«»]([^"“”„«»]+)["“”«»]|([^\s,;"“”„«»、。]+)/g;
// `tech_debt`, `tech-debt` and `tech debt` are the same words.
const JOINER = /[-_\u2010-\u2015]/g;
// C++ and C# keep their signs.
const OUTER_PUNCTUATION = /^[^\p{L}\p{N}]+|[^\p{L}\p{N}\p{M}+#]+$/gu;

// Only accents go: the marks of other scripts are part of their letters.
function folded(text) {
  const bare = text.replace(/['’‘ʼ´`]/g, "").normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "");
  return bare.replace(SPECIAL_LETTER, (letter) => PLAIN_LETTERS[letter]).replace(JOINER, " ");
}

function textsOf(value) {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(textsOf) : [];
}

function searchText(record) {
  const { id, title, tags, content, related_files, commands, comes_up, remark, html } = record;
  const written = () => html && new DOMParser().parseFromString(html, "text/html").body.textContent;
  const texts = () => textsOf([id, categoriesOf(record), record.is_adr && "adr", title, tags, content, related_files, commands, comes_up, remark, written()]);
  return (record.searchText ??= folded(texts().join(" | ")).replace(/\s+/g, " "));
}

// A word is also found inside a longer one, so its singular finds its plural too.
function formsOf(word) {
  const singulars = [word.replace(/ies$/, "y"), word.replace(/(?<=s|x|ch|sh)es$/, ""), word.replace(/(?<!s)s$/, "")];
  return [word, ...singulars.filter((form) => form !== word && form.length > 2), word.replace(/(?<=..)y$/, "ies")];
}

function matcherOf(query) {
  const terms = [...folded(query).matchAll(PHRASE_OR_WORD)]
    .map(([, phrase, word]) => (phrase ?? word).replace(OUTER_PUNCTUATION, "").replace(/\s+/g, " "))
    .filter(Boolean)
    .map(formsOf);
  return (record) => terms.every((forms) => forms.some((form) => searchText(record).includes(form)));
}
