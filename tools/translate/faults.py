"""What a translation may not change, and what Chinese text may not contain."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

HAN = "\u4e00-\u9fff"
CODE = re.compile(r"```.*?```|`[^`]*`", re.DOTALL)
FORMULA = re.compile(r"(?<!\\)\$\$.+?\$\$|(?<!\\)\$.+?(?<!\\)\$", re.DOTALL)
WORDS_IN_A_FORMULA = re.compile(r"\\(text|textrm|mathrm)\{[^{}]*\}|\s|[,.，。](?=\s*\$+$)")
PLACEHOLDER = re.compile(r"(?<!\{)\{[a-z_]\w*(?:![rsa])?(?::[^{}]*)?\}(?!\})")
DECIMAL = re.compile(r"\d+\.\d+")
LINK = re.compile(r"\]\(([^)#]*)")
# The glossary's term, and the other spellings that would make a reader think of a second thing.
TERMS = {
    "节点": "结点",
    "叶节点": "叶子节点",
    "包外": "袋外",
    "自助采样": "自举|自助抽样",
    "增益率": "增益比(?![较例])(?=[，。、）]|$)",
    "基尼值 or 基尼不纯度": "基尼系数",
    "过拟合": "过度拟合",
    "阈值": "阀值|门限",
    "学习率": "学习速率",
    "独热编码": "一位有效编码",
}


def text_faults(english: str, chinese: str, may_name_variants: bool = False) -> Iterator[str]:
    before, after = CODE.sub("`", english), CODE.sub("`", chinese)
    if _has_formulas(before):
        yield from _lost("formula", _formulas(before), _formulas(after))
        before, after = FORMULA.sub("$", before), FORMULA.sub("$", after)
        english, chinese = FORMULA.sub("$", english), FORMULA.sub("$", chinese)
    for name, pattern in [("placeholder", PLACEHOLDER), ("number", DECIMAL), ("link", LINK)]:
        yield from _lost(name, set(pattern.findall(english)), set(pattern.findall(chinese)))
    if re.search(r"[a-z]+ [a-z]+ [a-z]+", before) and not re.search(f"[{HAN}]", chinese):
        yield "it is still English"
    if found := re.search(rf"[{HAN}][,;:?!]|[{HAN}]\.(?!\w)|[{HAN}]\(", after):
        yield f"{found[0]!r} needs full-width punctuation"
    if found := re.search(rf"[{HAN}，。；：、]\n[{HAN}]", after):
        yield f"the line break in {found[0]!r} would show as a space: keep a paragraph on one line"
    for found in re.finditer(r"\*\*(.+?)\*\*", after):
        outside = after[found.start() - 1 : found.start()], after[found.end() : found.end() + 1]
        for inner, outer in zip((found[1][0], found[1][-1]), outside, strict=True):
            if not inner.isalnum() and outer.isalnum():
                yield f"{found[0]} would keep its stars: put the punctuation outside them"
    for term, others in {} if may_name_variants else TERMS.items():
        if found := re.search(others, after):
            yield f"the glossary has {term}, not {found[0]}"


def _has_formulas(text: str) -> bool:
    return bool(FORMULA.search(text))


def _formulas(text: str) -> set[str]:
    return {WORDS_IN_A_FORMULA.sub("", formula) for formula in FORMULA.findall(text)}


def _lost(kind: str, before: set[str], after: set[str]) -> Iterator[str]:
    if before != after:
        yield f"a {kind} differs: {sorted(before - after)} became {sorted(after - before)}"


class _WithoutWords(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant("") if isinstance(node.value, str) else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """An f-string's values may come in another order, but in the same formats."""
        values = [
            ast.dump(self.visit(part.value)) + ast.unparse(part.format_spec or ast.Constant(""))
            for part in node.values
            if isinstance(part, ast.FormattedValue)
        ]
        return ast.Constant(" ".join(sorted(values)))

    def visit_keyword(self, node: ast.keyword) -> ast.AST | None:
        return None if node.arg == "language" else self.generic_visit(node)


def code_faults(english: str, chinese: str) -> Iterator[str]:
    """Only comments, strings and a loader's `language` may differ."""
    try:
        before, after = (ast.dump(_WithoutWords().visit(ast.parse(c))) for c in (english, chinese))
    except SyntaxError as error:
        yield f"it is not Python: {error}"
        return
    if before != after:
        yield "the code differs beyond its comments and strings"
    for comment in re.findall(r"# ([^\n\"']*)$", chinese, re.MULTILINE):
        if re.search(r"[a-z]+ [a-z]+ [a-z]+", comment) and not re.search(f"[{HAN}]", comment):
            yield f"the comment {comment!r} is still English"


def number_faults(english: Any, chinese: Any) -> Iterator[str]:
    """Every number that one edition's cell computes must be in the other's outputs too."""
    before, after = _numbers(english), _numbers(chinese)
    if before != after:
        yield f"the outputs differ: {sorted(before - after)} became {sorted(after - before)}"


def _numbers(cell: Any) -> Counter[str]:
    numbers: Counter[str] = Counter()
    for output in cell.outputs:
        data = output.get("data", {})
        text = output.get("text", data.get("text/plain", ""))
        if "text/markdown" in data:  # prose, in which "three" may become 3
            numbers.update(set(DECIMAL.findall(text)))
        elif "image/png" not in data:
            text = data.get("text/html", text) if "<table" in data.get("text/html", "") else text
            numbers.update(re.findall(r"\d+(?:\.\d+)?", re.sub("<[^<>]*>", " ", text)))
    return numbers
