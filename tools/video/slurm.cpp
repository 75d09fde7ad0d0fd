// `oriel submit`: a job array of shards, and a job that joins them.
#include <fmt/format.h>

#include "client_cpp/link/program.hpp"
#include "tools/video/production.hpp"

namespace oriel::video {
namespace {

using SbatchOptions = std::vector<std::string>;

std::string quoted_for_shell(std::string_view word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

/// Gives the job's id. Of two options the later counts, so the user's come last.
std::string run_sbatch(const std::string& command, std::initializer_list<SbatchOptions> options) {
  Invocation sbatch{{"sbatch", "--parsable"}, "submit from a node of a Slurm cluster"};
  for (const SbatchOptions& some : options) {
    sbatch.arguments.insert(sbatch.arguments.end(), some.begin(), some.end());
  }
  sbatch.arguments.push_back("--wrap=" + command);
  const std::string answer = Program(sbatch).finish();
  return answer.substr(0, answer.find_first_of("; "));
}

}  // namespace

void submit(const RenderFlags& flags, const std::vector<std::string>& words,
            const SlurmFlags& slurm) {
  check_shard_count(slurm.shards, "--shards");
  RenderFlags sharded = flags;
  sharded.time.join = slurm.shards;
  // A mistake shows now, and not after hours in the queue.
  Production production(sharded);
  Director(production.script, *production.footage, *production.schedule).job(0);

  std::string command = "exec " + quoted_for_shell(cli::own_daemon("").executable.string());
  command += " render --mark";
  for (const std::string& word : words) command += " " + quoted_for_shell(word);

  SbatchOptions join{"--job-name=oriel-join"};
  if (const auto missing = production.missing_shards(slurm.shards); !missing.empty()) {
    SbatchOptions array{"--job-name=oriel-render", "--array=" + as_ranges(missing), "--requeue"};
    if (flags.device == "gpu") array.emplace_back("--gres=gpu:1");
    const std::string id =
        run_sbatch(fmt::format("{} --shard \"$SLURM_ARRAY_TASK_ID/{}\"", command, slurm.shards),
                   {array, slurm.both, slurm.array});
    fmt::print("job {}: shard {} of {}, for {} frames\n", id, as_ranges(missing), slurm.shards,
               production.schedule->size());
    std::fflush(stdout);
    // With afterok, a failed shard would leave the join in the queue for ever, and say nothing.
    join.push_back("--dependency=afterany:" + id);
  }
  const std::string id = run_sbatch(fmt::format("{} --join {}", command, slurm.shards),
                                    {join, slurm.both, slurm.join});
  fmt::print("job {}: joins them into {}\n", id, production.output.string());
}

}  // namespace oriel::video
