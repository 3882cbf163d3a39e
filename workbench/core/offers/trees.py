"""What the steps of trees and their ensembles can offer."""

from abc import abstractmethod

from workbench.core.arrays import Floats
from workbench.core.offers.general import Sized
from workbench.core.trees.inquiry import Inquiry, Merging
from workbench.core.trees.tree import Tree


class Splitting(Sized):
    """A model made of tests. Nodes go by their ids, unless noted."""

    __slots__ = ()

    @property
    @abstractmethod
    def tree(self) -> Tree:
        """As it stands; of several, the newest."""

    @property
    def focus(self) -> int | None:
        """The node that this step is about."""
        return None

    @abstractmethod
    def inquire(self, node: int) -> Inquiry:
        """For a node by its place in the tree."""

    @abstractmethod
    def why_leaf(self, node: int) -> str:
        """Ends the sentence "It is a leaf because …"."""

    def merging(self) -> Merging | None:
        """The categories that this step merges, if it does."""
        return None


class Growing(Splitting):
    __slots__ = ()
    size_name = "Leaves"

    @property
    @abstractmethod
    def outline(self) -> Tree:
        """The tree to make room for: with the branches still to grow, or with those that this step prunes."""


class Boosting(Splitting):
    __slots__ = ()
    size_name = "Stumps"

    @abstractmethod
    def weights(self) -> Floats:
        """Of the training rows, with a mean of 1."""

    @abstractmethod
    def says(self) -> list[tuple[Tree, float]]:
        """The stumps so far, each with its say in the vote."""
