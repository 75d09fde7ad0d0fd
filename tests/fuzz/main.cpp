// usage: fuzzer            lists the targets
//        fuzzer TARGET FOLDER [--cpu-seconds=N] [libFuzzer's FLAGS] [INPUT...]
// With no INPUT, it writes the target's seeds and dictionary into FOLDER, and fuzzes. The corpus
// and any finding stay there too.

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <random>

#include "tests/fuzz/target.hpp"

namespace oriel::fuzz {
namespace {

constexpr int kSeeds = 64;
/// libFuzzer passes over flags with two dashes.
constexpr std::string_view kSecondsFlag = "--cpu-seconds=";

const Target* chosen = nullptr;

/// libFuzzer's own limit is in wall time, which says little on a busy machine. At this signal it
/// ends in good order.
void stop_after(std::time_t cpu_seconds) {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGUSR1;
  const itimerspec when{.it_value = {.tv_sec = cpu_seconds}};
  timer_t timer{};
  expect(::timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) == 0 &&
         ::timer_settime(timer, 0, &when, nullptr) == 0);
}

/// A seed that is refused would leave the fuzzer at the parser's door.
std::filesystem::path write_seeds(const Target& target) {
  std::mt19937 engine(1);
  const RandomEdits random{[&](int end) { return static_cast<int>(engine() % end); }};
  std::vector<std::string> seeds;
  // The order of a folder's files differs between machines.
  std::string paths;
  for (int i = 0; i < kSeeds; ++i) {
    const std::string& seed = seeds.emplace_back(target.seed(random));
    const auto path = put_file(fmt::format("seeds/{:02}", i), seed);
    paths += (i == 0 ? "" : ",") + path.string();
    if (target.run(seed)) continue;
    fmt::print(stderr, "{} is refused\n", path.string());
    expect(false);
  }
  prepare_mutator(target.separator, seeds);
  return put_file("seeds/list", paths);
}

std::filesystem::path write_dictionary(const Target& target) {
  std::string text;
  for (const std::string& word : target.words) {
    text += '"';
    for (const unsigned char byte : word) text += fmt::format("\\x{:02x}", byte);
    text += "\"\n";
  }
  return put_file("dictionary", text + "\"\\x00\"\n");
}

std::vector<std::string> libfuzzer_arguments(const Target& target,
                                             const std::filesystem::path& folder,
                                             const std::vector<std::string>& given) {
  std::vector<std::string> arguments{"-timeout=20",
                                     "-rss_limit_mb=2048",
                                     "-malloc_limit_mb=1024",
                                     "-max_len=16384",
                                     "-reload=0",
                                     "-print_funcs=0",
                                     "-print_final_stats=1",
                                     "-artifact_prefix=" + (folder / "").string()};
  arguments.insert(arguments.end(), given.begin(), given.end());
  if (std::ranges::all_of(given, [](const std::string& one) { return one.starts_with('-'); })) {
    std::filesystem::create_directories(folder / "corpus");
    arguments.insert(arguments.end(),
                     {"-dict=" + write_dictionary(target).string(), folder / "corpus",
                      "-seed_inputs=@" + write_seeds(target).string()});
  }
  return arguments;
}

}  // namespace
}  // namespace oriel::fuzz

// Long records of each allocation cost a tenth of the time. ASAN_OPTIONS can ask for them.
extern "C" const char* __asan_default_options() {
  return "malloc_context_size=3:quarantine_size_mb=64";
}

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  using namespace oriel::fuzz;
  static const std::vector targets{framing_target(),   messages_target(), scene_target(),
                                   recording_target(), urdf_target(),     materials_target(),
                                   lut_target(),       ply_target(),      obj_target(),
                                   stl_target(),       sidecar_target(),  hdr_target()};
  const std::vector<std::string> given(*argv + 1, *argv + *argc);
  if (given.size() < 2) {
    for (const Target& target : targets) fmt::print("{}\n", target.name);
    std::exit(0);
  }
  const auto found = std::ranges::find(targets, given[0], &Target::name);
  if (found == targets.end()) {
    fmt::print(stderr, "there is no target {}\n", given[0]);
    std::exit(2);
  }
  chosen = &*found;
  const auto folder = std::filesystem::absolute(given[1]).lexically_normal();
  confine_to(folder);
  for (const std::string& flag : given) {
    if (flag.starts_with(kSecondsFlag)) stop_after(std::stol(flag.substr(kSecondsFlag.size())));
  }

  static std::vector arguments =
      libfuzzer_arguments(*found, folder, {given.begin() + 2, given.end()});
  static std::vector<char*> pointers{**argv};
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  *argc = static_cast<int>(pointers.size());
  *argv = pointers.data();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  oriel::fuzz::chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
