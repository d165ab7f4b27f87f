from torch.testing import assert_close

from taletorium.shared.clip import text_encoder


def test_word_features_mask_padding_and_keep_every_word_of_a_long_text():
    features, mask = text_encoder().words(["A dark night", "", "A dark night " + "snow " * 200])
    assert features.shape == (3, 203, 512)
    assert mask.sum(1).tolist() == [3, 0, 203]
    assert not features[~mask].any()
    assert_close(features[0, :3], features[2, :3], atol=1e-3, rtol=0)


def test_a_process_holds_one_text_tower():
    assert text_encoder() is text_encoder()
