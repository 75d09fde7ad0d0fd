// The program `oriel`: runs one command, and turns a failure into a message and an exit status.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "protocol/text.hpp"
#include "tools/cli/syntax/syntax.hpp"

namespace oriel::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadUsage = 2;

/// A misplaced address is repeated in the complaint, which may end up in a job's log.
std::string without_tokens(std::string text) {
  constexpr std::string_view kKey = "token=";
  for (auto at = text.find(kKey); at != std::string::npos; at = text.find(kKey, at)) {
    at += kKey.size();
    text.replace(at, text.find_first_of("& ", at) - at, "...");
  }
  return text;
}

/// CLI11 would only say that a command is missing.
std::string usage_error(CLI::App& app, const CLI::ParseError& error) {
  if (!app.get_subcommands().empty()) {
    return fmt::format("{}; see `oriel {} --help`", printable(without_tokens(error.what()), 400),
                       app.get_subcommands().front()->get_name());
  }
  std::vector<std::string_view> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (app.remaining().empty()) return fmt::format("give a command: {}", fmt::join(names, ", "));
  const std::string word = without_tokens(app.remaining().front());
  const std::string hint = suggestion(word, names);
  return fmt::format("{} is not a command{}", in_quotes(word),
                     hint.empty() ? "; see `oriel --help`" : hint);
}

int run(int argc, char** argv) {
  CLI::App app("Oriel renders what a simulation sends it.", "oriel");
  app.set_version_flag("--version", "oriel " ORIEL_VERSION);
  app.footer(
      "Examples:\n  oriel serve\n  oriel capture -o now.png\n"
      "  oriel render --help    # every command has help of its own");
  app.require_subcommand(1);
  Arguments arguments;
  add_serve(app, arguments.serve, arguments.window);
  add_replay(app, arguments.serve, arguments.window);
  add_edits(app, arguments);
  add_pictures(app, arguments);
  add_export(app, arguments);
  add_reports(app, arguments);
  add_token(app, arguments);
  add_bench(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    fmt::print(stderr, "oriel: {}\n", usage_error(app, error));
    return kBadUsage;
  }
  if (std::fflush(stdout) != 0) throw fmt::system_error(errno, "cannot write the output");
  return 0;
}

}  // namespace
}  // namespace oriel::cli

int main(int argc, char** argv) {
  try {
    return oriel::cli::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "oriel: %s\n", error.what());
    return oriel::cli::kFailed;
  }
}
