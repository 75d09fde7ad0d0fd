#include "tools/cli/syntax/manual.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

namespace oriel::cli {
namespace {

/// One line of text, in which roff finds no request, and keeps what a shell needs as ASCII.
std::string roff_text(std::string_view text) {
  std::string out = text.starts_with('.') ? "\\&" : "";
  constexpr std::string_view kSpecial = "\\-'`\"~^";
  constexpr std::array kEscapes{"\\e", "\\-", "\\(aq", "\\(ga", "\\(dq", "\\(ti", "\\(ha"};
  for (const char letter : text) {
    const std::size_t special = kSpecial.find(letter);
    out += special == kSpecial.npos ? std::string(1, letter) : kEscapes.at(special);
  }
  return out;
}

/// A footer is headings, each over indented lines that are laid out already.
std::string roff_footer(const CLI::App& command) {
  std::string out;
  for (const std::string& line : CLI::detail::split(command.get_footer(), '\n')) {
    if (line.empty()) continue;
    if (!line.starts_with(' ')) {
      out += fmt::format("{}.PP\n{}\n.EX\n", out.empty() ? "" : ".EE\n", roff_text(line));
    } else {
      out += roff_text(line) + "\n";
    }
  }
  return out.empty() ? out : out + ".EE\n";
}

std::string roff_option(const CLI::Option& option) {
  const std::string name = roff_text(option.get_name(option.get_positional(), true));
  std::string head = fmt::format("\\f{}{}\\fR", option.get_positional() ? 'I' : 'B', name);
  if (option.get_items_expected_max() > 0 && !option.get_type_name().empty()) {
    head += fmt::format(" \\fI{}\\fR", roff_text(option.get_type_name()));
  }
  return fmt::format(".TP\n{}{}\n{}\n", head, option.get_required() ? " (required)" : "",
                     roff_text(option.get_description()));
}

/// Positional arguments first, and no hidden flag.
std::string roff_options(const CLI::App& command, const CLI::Option* left_out) {
  std::string out;
  for (const bool positional : {true, false}) {
    for (const CLI::Option* option : command.get_options()) {
      if (option == left_out || option->get_group().empty()) continue;
      if (option->get_positional() == positional) out += roff_option(*option);
    }
  }
  return out;
}

/// What follows the name in the first line of its help.
std::string roff_arguments(const CLI::App& command) {
  const std::string usage = CLI::Formatter().make_usage(&command, "");
  return roff_text(CLI::detail::trim_copy(usage.substr(usage.find('['))));
}

}  // namespace

std::string manual_page(const CLI::App& app) {
  // Flags and paths must not be hyphenated.
  std::string page = fmt::format(
      ".TH ORIEL 1 \"\" \"{}\"\n.nh\n.ad l\n.SH NAME\noriel \\- {}\n.SH SYNOPSIS\n.B oriel\n{}\n"
      ".SH OPTIONS\n{}{}.SH COMMANDS\n",
      app.version(), roff_text(app.get_description()), roff_arguments(app),
      roff_options(app, nullptr), roff_footer(app));
  for (const CLI::App* command : app.get_subcommands({})) {
    if (command->get_group().empty()) continue;
    page += fmt::format(".SS oriel {} {}\n{}\n{}{}", command->get_name(), roff_arguments(*command),
                        roff_text(command->get_description()),
                        roff_options(*command, command->get_help_ptr()), roff_footer(*command));
  }
  return page;
}

}  // namespace oriel::cli
