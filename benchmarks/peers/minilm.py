"""minilm.py DOCUMENTS.jsonl CORES: the seconds that the stock int8 MiniLM-L6 alone takes."""

import os
import sys

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime
from encoder_speed import Encode, print_seconds
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

REPOSITORY = "Xenova/all-MiniLM-L6-v2"


def main(path: str, cores: str) -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json")).compile()

    def pieces_of(text: str) -> list[int]:
        return tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids

    def encoder_on(threads: int) -> Encode:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        graph = onnxruntime.InferenceSession(
            hf_hub_download(REPOSITORY, "onnx/model_quantized.onnx"), options
        )
        return lambda ids, mask: graph.run(
            None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        )

    print_seconds(path, cores, pieces_of, encoder_on, marks=(101, 102, 0))


if __name__ == "__main__":
    main(*sys.argv[1:])
