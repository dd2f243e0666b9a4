#!/usr/bin/env bash
# Writes gec_grpc/v1 from proto/, under the folder given (default: the checkout).
# The mapping makes the modules import each other as gec_grpc.v1; the proto package stays gec.v1.
set -euo pipefail
out=${1:-.}
python -m grpc_tools.protoc -Igec_grpc/v1=proto/gec/v1 \
  --python_out="$out" --pyi_out="$out" --grpc_python_out="$out" proto/gec/v1/gec.proto
