"""roberta.py DOCUMENTS.jsonl CORES: the seconds that roberta-base alone takes in fp32 PyTorch."""

import sys

import numpy as np
import torch
from encoder_speed import Encode, print_seconds
from transformers import AutoModel, AutoTokenizer

REPOSITORY = "FacebookAI/roberta-base"


def main(path: str, cores: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(REPOSITORY)
    model = AutoModel.from_pretrained(REPOSITORY, dtype=torch.float32, add_pooling_layer=False)

    def pieces_of(text: str) -> list[int]:
        return tokenizer.encode(text, add_special_tokens=False)

    def encoder_on(threads: int) -> Encode:
        @torch.inference_mode()
        def encode(ids: np.ndarray, mask: np.ndarray) -> None:
            torch.set_num_threads(threads)  # each calling thread has its own setting
            model(input_ids=torch.from_numpy(ids), attention_mask=torch.from_numpy(mask))

        return encode

    marks = tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id
    print_seconds(path, cores, pieces_of, encoder_on, marks)


if __name__ == "__main__":
    main(*sys.argv[1:])
