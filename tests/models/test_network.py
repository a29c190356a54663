"""`rare_lstm`'s fast paths against the plain equations."""

import copy
from argparse import Namespace

import pytest
import torch
from fairseq.criterions.cross_entropy import CrossEntropyCriterion
from fairseq.criterions.label_smoothed_cross_entropy import (
    LabelSmoothedCrossEntropyCriterion,
    label_smoothed_nll_loss,
)
from gpu import on_gpu

from fairseq_rare._fairseq.dictionary import OpenDictionary
from fairseq_rare._fairseq.training.loss import _SmoothedLoss, fuse_loss
from fairseq_rare.models._decoder import _sample
from fairseq_rare.models._layers import Dropout
from fairseq_rare.models.rare_lstm import RareLstmModel, rare_lstm

SOURCES = [[5, 6, 7, 8, 2], [9, 4, 2]]
PREVIOUS = torch.tensor([[2, 4, 5, 1], [2, 6, 7, 8]])
LEFT = torch.tensor([[5, 6, 7, 8, 2], [1, 1, 9, 4, 2]])


@pytest.fixture
def network():
    torch.manual_seed(0)
    words = OpenDictionary((str(k), 1) for k in range(8))
    args = Namespace(
        encoder_embed_dim=4,
        decoder_embed_dim=5,
        encoder_hidden_size=3,
        decoder_hidden_size=6,
        dropout=0.0,
    )
    rare_lstm(args)
    task = Namespace(source_dictionary=words, target_dictionary=words)
    return RareLstmModel.build_model(args, task).double()


def plain_logits(network, source, previous):
    """One sentence, with no padding, packing or rewritten tanh."""
    encoder, decoder = network.encoder, network.decoder
    annotations = encoder.lstm(encoder.embed_tokens(torch.tensor([source])) * 4**0.5)[0][0]
    state = cell = torch.tanh(encoder.start(annotations.mean(dim=0)))
    context, logits = torch.zeros(6), []
    for word in decoder.embed_tokens(previous[previous != 1]) * 5**0.5:
        i, f, o, g = (
            decoder.from_word(word) + decoder.from_state(torch.cat([state, context]))
        ).chunk(4)
        cell = f.sigmoid() * cell + i.sigmoid() * torch.tanh(g / 2)
        state = o.sigmoid() * cell.tanh()
        hidden = torch.tanh((decoder.attention.query(state) + encoder.key(annotations)) / 2)
        context = torch.softmax(hidden @ decoder.attention.energy / 2, dim=0) @ annotations
        logits.append(
            decoder.output_projection(decoder.readout(torch.cat([state, context, word])).tanh())
        )
    return torch.stack(logits)


def test_training_gives_the_plain_networks_logits_and_gradients(network):
    fast = network(LEFT, None, PREVIOUS)[0]
    plain = torch.cat([plain_logits(network, *row) for row in zip(SOURCES, PREVIOUS, strict=True)])
    torch.testing.assert_close(fast, plain, atol=1e-6, rtol=1e-5)
    gradients = (
        torch.autograd.grad(x.sin().sum(), list(network.parameters())) for x in (fast, plain)
    )
    torch.testing.assert_close(*gradients, atol=1e-5, rtol=1e-4)


def test_attention_is_returned_in_training_and_avoids_the_padding(network):
    attention = network(LEFT, None, PREVIOUS)[1]["attn"][0]
    assert attention.shape == (2, 4, 5) and attention.requires_grad
    assert not attention[1, :, :2].any()


@pytest.mark.parametrize("order", [[0, 0, 1, 1], [1, 1], [1, 0, 0]])
@torch.no_grad()
def test_step_by_step_search_agrees_with_the_whole_sentence(network, order):
    network.eval()
    whole = network(LEFT, None, PREVIOUS)[0][order]
    encoded, state = (
        network.encoder.reorder_encoder_out(network.encoder(LEFT), torch.tensor(order)),
        {},
    )
    steps = [network.decoder(PREVIOUS[order, : t + 1], encoded, state)[0] for t in range(4)]
    torch.testing.assert_close(torch.cat(steps, dim=1), whole, atol=1e-6, rtol=1e-5)


@torch.no_grad()
def test_a_shortlist_gives_the_whole_vocabularys_logits_for_its_words(network):
    network.eval()
    common, own = torch.arange(5), torch.tensor([[5, 1, 1], [6, 7, 8]])
    columns = torch.tensor([[2, 4, 5], [2, 5, 6]])  # PREVIOUS, in each sentence's own numbering
    encoded, state = network.encoder(LEFT, shortlist=(common, own)), {}
    listed = torch.cat(
        [network.decoder(columns[:, : t + 1], encoded, state)[0] for t in range(3)], 1
    )
    whole = network(LEFT, None, PREVIOUS[:, :3])[0]
    torch.testing.assert_close(listed[0, :, :6], whole[0, :, :6])
    torch.testing.assert_close(listed[1], whole[1][:, [0, 1, 2, 3, 4, 6, 7, 8]])
    assert listed[0, :, 6:].isneginf().all()


@pytest.mark.parametrize("mode", ["amp", "fp16"])
def test_narrow_types_give_nearly_the_plain_logits_and_gradients(network, mode):
    def run(network):
        with torch.autocast("cpu", torch.bfloat16, enabled=mode == "amp" and network is narrow):
            logits = network(LEFT, None, PREVIOUS)[0].float()
        gradients = torch.autograd.grad(logits.sin().sum(), list(network.parameters()))
        return logits, torch.cat([gradient.flatten().float() for gradient in gradients])

    narrow = copy.deepcopy(network).to(torch.float32 if mode == "amp" else torch.float16)
    for found, plain in zip(run(narrow), run(network), strict=True):
        assert 1e-5 < (found - plain).norm() / plain.norm() < 0.02


def test_a_sampled_vocabulary_holds_the_batch_and_is_right_on_average():
    torch.manual_seed(0)
    batch, weights = torch.tensor([[2, 150, 77]]), torch.rand(200)
    sums = []
    for _ in range(500):
        columns, correction = _sample(batch, 32, 200)
        assert len(columns) == 32 and {*range(16), 77, 150} <= set(columns.tolist())
        sums.append(float((weights[columns] * correction.exp()).sum()))
    assert sum(sums) / len(sums) == pytest.approx(float(weights.sum()), rel=0.02)


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.3)(torch.ones(333, 301))
    assert (dropped == 0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.01)


def test_the_default_sizes_are_the_papers():
    args = Namespace()
    rare_lstm(args)
    assert (args.encoder_embed_dim, args.decoder_hidden_size) == (500, 1000)


@pytest.mark.parametrize("smoothing", [None, 0.1])
@pytest.mark.parametrize(("scale", "amp"), [(1, False), (0.25, False), (1, True)])
def test_the_fused_loss_and_its_gradients_are_fairseqs(network, smoothing, scale, amp):
    task = Namespace(target_dictionary=network.decoder.dictionary)
    inputs = {"src_tokens": LEFT, "src_lengths": None, "prev_output_tokens": PREVIOUS}
    target = torch.tensor([[4, 5, 2, 1], [6, 7, 8, 2]])
    sample, results = {"net_input": inputs, "target": target, "ntokens": 7}, []
    network.float()
    for fused in (False, True):
        if smoothing is None:
            criterion = CrossEntropyCriterion(task, False)
        else:
            criterion = LabelSmoothedCrossEntropyCriterion(task, False, smoothing)
        if fused:
            fuse_loss(criterion)
        with torch.autocast("cpu", torch.bfloat16, enabled=amp):
            loss, _, log = criterion(network, sample)
        assert ("Smoothed" in loss.grad_fn.name()) == fused
        results.append((log, torch.autograd.grad(scale * loss, list(network.parameters()))))
    torch.testing.assert_close(*results, atol=1e-3 if amp else 1e-5, rtol=1e-2 if amp else 1e-5)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=on_gpu)])
def test_the_fused_loss_keeps_its_precision_in_fp16_with_the_papers_vocabulary(device):
    torch.manual_seed(0)
    logits, target = (4 * torch.randn(40, 30_000)).half(), torch.randint(30_000, (40,))
    logits[torch.arange(20), target[:20]] = 22  # words that are nearly certain
    plain, narrow = logits.double().requires_grad_(), logits.to(device).requires_grad_()
    expected = label_smoothed_nll_loss(plain.log_softmax(dim=1), target, 0.1)
    found = _SmoothedLoss.apply(narrow.clone(), target.to(device), 0.1)
    assert [x.item() for x in found] == pytest.approx([x.item() for x in expected], rel=1e-4)
    for loss in (expected[0], found[0]):
        (128 * loss).backward()
    assert (narrow.grad.cpu() - plain.grad).norm() / plain.grad.norm() < 1e-3


@on_gpu
@pytest.mark.parametrize(("mode", "error"), [("fp32", 0.002), ("amp", 0.02), ("fp16", 0.02)])
def test_a_gpu_gives_the_cpus_logits_and_gradients(network, mode, error):
    def run(network, device):
        with torch.autocast("cuda", enabled=mode == "amp"):
            logits = network(LEFT.to(device), None, PREVIOUS.to(device))[0].double()
        gradients = torch.autograd.grad(logits.sin().sum(), list(network.parameters()))
        return logits.cpu(), torch.cat([gradient.flatten() for gradient in gradients]).cpu()

    moved = copy.deepcopy(network).to("cuda", torch.float16 if mode == "fp16" else torch.float32)
    for found, plain in zip(run(moved, "cuda"), run(network, "cpu"), strict=True):
        assert (found - plain).norm() / plain.norm() < error
