// The program `oriel`: runs one command, and turns a failure into a message and an exit status.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <iostream>

#include "protocol/text.hpp"
#include "tools/cli/syntax/completion.hpp"
#include "tools/cli/syntax/manual.hpp"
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

/// For the first word that a command has no use for.
std::string unexpected(const CLI::App& command) {
  const std::string word = without_tokens(command.remaining().front());
  if (!word.starts_with("--")) {
    const bool is_number = word.find_first_not_of("-.0123456789") == std::string::npos;
    return fmt::format("{} was not expected{}", in_quotes(word),
                       is_number ? ": numbers have commas between them, as in 4,-4,3" : "");
  }
  Words flags;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) flags.push_back(name);
  }
  const std::vector<std::string_view> names(flags.begin(), flags.end());
  const std::string flag = word.substr(0, word.find('='));
  const std::string_view nearest = nearest_name(flag.substr(2), names);
  return fmt::format("there is no flag {}{}", printable(flag),
                     nearest.empty() ? "" : fmt::format(", but there is --{}", nearest));
}

/// CLI11 would only say that a command is missing.
std::string unknown_command(CLI::App& app) {
  std::vector<std::string_view> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (app.remaining().empty()) return fmt::format("give a command: {}", fmt::join(names, ", "));
  const std::string word = without_tokens(app.remaining().front());
  std::string hint = suggestion(word, names);
  if (word == "record") hint = "; `oriel serve --record DIR` records every scene";
  if (std::filesystem::path(word).has_extension() && word.find(':') == std::string::npos) {
    hint = "; `oriel render FILE -o picture.png` draws a file";
  }
  return fmt::format("{} is not a command{}", in_quotes(word),
                     hint.empty() ? "; see `oriel --help`" : hint);
}

std::string usage_error(CLI::App& app, const CLI::ParseError& error) {
  if (app.get_subcommands().empty()) return unknown_command(app);
  const CLI::App& command = *app.get_subcommands().front();
  const bool has_extra =
      dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr && !command.remaining().empty();
  return fmt::format("{}; see `oriel {} --help`",
                     has_extra ? unexpected(command) : printable(without_tokens(error.what()), 400),
                     command.get_name());
}

/// Last first, as CLI11 takes them. `oriel help render` stands for `oriel render --help`.
Words words_of(int argc, char** argv) {
  Words words(argv + 1, argv + argc);
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  return {words.rbegin(), words.rend()};
}

int run(int argc, char** argv) {
  CLI::App app("Oriel renders what a simulation sends it.", "oriel");
  app.set_version_flag("--version", "oriel " ORIEL_VERSION);
  app.add_flag_callback(
      "--manual", [&] { throw CLI::CallForVersion(manual_page(app), 0); },
      "Print the help of every command, for `man -l -`, and exit");
  app.footer(
      "Examples:\n"
      "  oriel serve                           # a daemon for your simulation; prints a link\n"
      "  oriel capture -o now.png              # a picture of what it shows\n"
      "  oriel render arm.urdf -o arm.png      # a picture of a file, with no daemon\n"
      "  oriel render --help                   # every command has help of its own");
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
  if (argc == 2 && argv[1] == std::string_view("--complete")) {
    print_completions(app, std::cin);
    return 0;
  }
  try {
    app.parse(words_of(argc, argv));
  } catch (const CLI::Success& request) {
    app.exit(request);
  } catch (const CLI::ParseError& error) {
    fmt::print(stderr, "oriel: {}\n", usage_error(app, error));
    return kBadUsage;
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw fmt::system_error(errno, "cannot write the output");
  }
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
