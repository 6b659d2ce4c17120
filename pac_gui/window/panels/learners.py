"""Choosing the learner: the class's own, another class's, or the user's."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QWidget

from ...figures.stages import stage_for
from ...workspace import editing, own_learner
from ...workspace.state import Workspace
from ..session import Session
from ..widgets import NumberField, button, column, holding, named, row, text, wide

NAMES = {"tightest": "Tightest fit", "loosest": "Loosest fit", "widest": "Widest margin"}
NAMES |= {"erm": "Fewest mistakes"}
OWN, COMMANDS = "own", ("open learner", "new learner")


class Learners(QWidget):
    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._session, self._actions, self._listed = session, actions, object()
        self.choice = named(QComboBox(), "Learner")
        self.choice.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.choice.view().setMinimumWidth(230)
        self.choice.currentTextChanged.connect(self.choice.setToolTip)
        self.choice.activated.connect(self._choose)
        self.k = NumberField("The most pieces, k", session.setter("k"), whole=True)
        self.k.setFixedWidth(62)
        self._k_name, self.fit = text(), text(muted=True, wrap=True)
        self._k_row = holding(row(self._k_name, None, self.k))
        self.problem, self.stop = text(wrap=True), wide(button(actions["stop learner"]))
        self.problem.setObjectName("problem")
        top = row(text("Learner", bold=True), self.choice)
        top.setStretch(1, 1)
        self.setLayout(column(top, self._k_row, self.fit, self.problem, self.stop, spacing=3))

    def _choose(self) -> None:
        chosen = self.choice.currentData()
        if chosen in COMMANDS:
            self._actions[chosen].trigger()
        elif chosen == OWN:
            self._session.apply(own_learner.put_on)
        else:
            self._session.apply(lambda space: editing.choose_learner(space, *chosen.split()))
        self.follow(self._session.workspace)

    def _list(self, space: Workspace) -> None:
        self.choice.clear()
        for hypotheses, title, name in editing.learners(space.scene):
            own = hypotheses == space.scene.concept
            words = NAMES.get(name, name.title())
            self.choice.addItem(
                words if own else f"{title}, {words.lower()}", f"{hypotheses} {name}"
            )
        self.choice.insertSeparator(len(space.scene.concept_class.learners))
        self.choice.insertSeparator(self.choice.count())
        if space.own:
            self.choice.addItem(space.own.path.name, OWN)
        for name in COMMANDS:
            self.choice.addItem(self._actions[name].text(), name)

    def follow(self, space: Workspace) -> None:
        scene, host = space.shown, self._session.remote
        if self._listed != (key := (scene.concept, space.own and space.own.path)):
            self._listed = key
            self._list(space)
        chosen = OWN if scene.own else f"{scene.hypothesis_class.name} {scene.learner}"
        self.choice.setCurrentIndex(self.choice.findData(chosen))
        self._k_name.setText(f"Most {stage_for(scene).piece_name}s, k")
        self.k.show_value(scene.hypothesis_class.k or 0)
        lies, noun = "is not" if scene.misfit else "lies", scene.hypothesis_class.noun
        self.fit.setText(f"The target {lies} in H, where each hypothesis is a {noun}.")
        self.problem.setText(host.problem)
        self._actions["stop learner"].setIconText("Stop it" if host.busy else "Run again")
        for widget, shown in (
            (self._k_row, scene.hypothesis_class.k and not scene.own),
            (self.fit, (scene.hypotheses or scene.misfit) and not scene.own),
            (self.problem, host.problem),
            (self.stop, scene.own),
        ):
            widget.setVisible(bool(shown))
