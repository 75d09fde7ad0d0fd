// `bench`.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "tools/bench/large.hpp"
#include "tools/cli/syntax/syntax.hpp"

namespace oriel::cli {

void add_bench(CLI::App& app, Arguments& in) {
  CLI::App& command = add_command(app, "bench", "Time standard workloads against a private daemon",
                                  {"oriel bench", "oriel bench pile_10k --msaa 4 --png pictures",
                                   "ORIEL_SHARED_MEMORY=0 oriel bench sensors_64 --json"},
                                  [&] { benchmark(in.words, in.bench, in.json); });
  command
      .add_option(
          "WORKLOAD", in.words,
          fmt::format("By default all: {}; and on a GPU, {}", fmt::join(bench::kWorkloads, ", "),
                      fmt::join(bench::kLargeWorkloads, ", ")))
      ->type_name("");
  command.add_flag("--json", in.json, "Print one line of JSON for each workload");
  command.add_option("--msaa", in.bench.msaa, "Samples in a pixel")->type_name("N");
  command.add_option("--png", in.bench.picture_folder, "Save the timed pictures there")
      ->type_name("DIR");
  command.add_option("--seconds", in.bench.seconds, "How long to time each; by default 3")
      ->type_name("S");
  command.add_option("--fraction", in.bench.fraction, "Shrink the large workloads to this share")
      ->type_name("F");
  command.add_option("--robot", in.bench.robot, "The URDF of the workload `robot`")
      ->type_name("FILE");
  command
      .add_option("--gigabytes", in.bench.gigabytes, "Make the recordings this large, in TMPDIR")
      ->type_name("GB");
  add_device(command, in.bench.device);
  add_assignments(command, in.bench.assignments);
  command.add_flag(bench::kFirstFrameFlag, in.bench.first_frame)->group("");  // hidden
}

}  // namespace oriel::cli
