#!/usr/bin/env bash
# Labels a corpus on one GPU node. Submit it again, or let Slurm requeue it, and it resumes.
# usage: sbatch annotate.sbatch CORPUS RUN [more options for nlpgen annotate]
# See docs/models.md. Change the resources below to suit the cluster.
#SBATCH --job-name=nlpgen
#SBATCH --nodes=1
#SBATCH --gpus=4
#SBATCH --cpus-per-task=16
#SBATCH --mem=128G
#SBATCH --time=24:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --dependency=singleton
set -euo pipefail

corpus=${1:?Name the corpus} run=${2:?Name the run}
shift 2
: "${NLPGEN_HOME:?Set it to the folder that holds the corpus, on storage that outlives the job}"
model=${NLPGEN_MODEL:-openai/gpt-oss-120b}
port=${PORT:-$((20000 + ${SLURM_JOB_ID:-0} % 10000))}
read -ra vllm_args <<<"${VLLM_ARGS---data-parallel-size 4}"

# Other people's jobs may share the node, so the server gets a key of its own.
NLPGEN_API_KEY=$(python3 -c 'import secrets; print(secrets.token_hex())')
export NLPGEN_API_KEY
# vLLM puts today's date into gpt-oss prompts, so a long run would not see one prompt throughout.
export VLLM_SYSTEM_START_DATE=${VLLM_SYSTEM_START_DATE:-2026-01-01}

trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT
VLLM_API_KEY=$NLPGEN_API_KEY vllm serve "$model" "${vllm_args[@]}" --host 127.0.0.1 --port "$port" &
server=$!
until curl --silent --fail --noproxy '*' "http://127.0.0.1:$port/health" >/dev/null; do
  kill -0 "$server" # Ends the job if vLLM could not start.
  sleep 1
done

nlpgen annotate --corpus "$corpus" --run "$run" --engine llm \
  --url "http://127.0.0.1:$port/v1" --model "$model" --concurrency 256 "$@" &
labeller=$!
# annotate would wait for a dead server to come back, and hold the GPUs meanwhile.
while kill -0 "$labeller" 2>/dev/null; do
  kill -0 "$server"
  sleep 1
done
wait "$labeller"

nlpgen export_run --run "$run" --output "$run.zip"
