from taletorium.graph.annotated import AnnotatedTale
from taletorium.graph.evaluate import by_word, lost_and_duplicated, pronoun_accuracy, read_nodes

TEXT = "A king met a boy. He smiled. The man sang."
KING, BOY, HE, MAN = (0, 6), (11, 16), (18, 20), (29, 36)
PAGES = [(0, 17), (18, 28), (29, 42)]
KING_SMILES = AnnotatedTale(TEXT, PAGES, [[KING, HE, MAN], [BOY]])
BOY_SMILES = AnnotatedTale(TEXT, PAGES, [[KING, MAN], [BOY, HE]])


def test_scores_follow_the_annotation():
    right, wrong = ([(tale, read_nodes(tale))] for tale in (KING_SMILES, BOY_SMILES))
    assert (pronoun_accuracy(right), lost_and_duplicated(right)) == (1, (0, 0))
    assert (pronoun_accuracy(wrong), lost_and_duplicated(wrong)) == (0, (0.5, 0))


def test_without_coreference_a_pronoun_loses_a_node_and_another_word_adds_one():
    assert lost_and_duplicated([(KING_SMILES, by_word(KING_SMILES, read_nodes(KING_SMILES)))]) == (1 / 3, 1)
