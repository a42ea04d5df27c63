"""Print hypotheses and caveats apart from the steps: they are stated, so they have no status."""

from dataclasses import replace

from ..results import Step, Text, cards
from ..results.latex import paragraph, typeset
from ..results.steps import REMARKS


class Argument(Step):
    """A step that prints as its hypotheses, then the numbered steps, then its caveats."""

    @classmethod
    def of(cls, step: Step) -> "Argument":
        return cls(**vars(step))

    def remarks(self, label: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(step.text for step in self.chain() if REMARKS.get(step.rule) == label))

    def without_remarks(self) -> Step:
        steps = (replace(step, parents=()) for step in self.chain()[:-1] if step.rule not in REMARKS)
        return replace(Step(**vars(self)), parents=tuple(steps))

    def _around(self) -> tuple[list[str], Step, list[str]]:
        before, after = ([f"{x}: {text}" for text in self.remarks(x)] for x in ("Hypothesis", "Caveat"))
        return before, self.without_remarks(), after

    def explain(self) -> Text:
        before, steps, after = self._around()
        return Text("\n".join([*(f"  {x}" for x in before), steps.explain(), *(f"  {x}" for x in after)]))

    def to_latex(self) -> Text:
        before, steps, after = self._around()
        before, after = ([paragraph(typeset(text)) for text in texts] for texts in (before, after))
        return Text("\n\n".join([*before, steps.to_latex(), *after]))

    def to_html(self) -> str:
        before, steps, after = self._around()
        return "".join([*map(cards.note, before), steps.to_html(), *map(cards.note, after)])
