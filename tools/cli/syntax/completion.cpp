#include "tools/cli/syntax/completion.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <set>

#include "protocol/channels.hpp"
#include "protocol/field_table.hpp"

namespace oriel::cli {
namespace {

Words values_of(const Field& field) {
  if (field.type == FieldType::boolean) return {"true", "false"};
  return {field.choices.begin(), field.choices.end()};
}

Words with_prefix(const std::string& prefix, Words words) {
  for (std::string& word : words) word.insert(0, prefix);
  return words;
}

/// A group's fields are offered once the group has been typed: there are hundreds in all.
Words setting_paths(const std::string& typed, const std::string& ending) {
  Words paths;
  for (const Field& field : settings_fields().fields) {
    const std::size_t dot = field.path.find('.', typed.size());
    paths.push_back(dot == std::string_view::npos ? std::string(field.path) + ending
                                                  : std::string(field.path.substr(0, dot + 1)));
  }
  return paths;
}

Words assignments(const std::string& typed) {
  const std::size_t equals = typed.find('=');
  if (equals == std::string::npos) return setting_paths(typed, "=");
  const Field* field = settings_fields().find(typed.substr(0, equals));
  return field == nullptr ? Words{} : with_prefix(typed.substr(0, equals + 1), values_of(*field));
}

Words channel_lists(const std::string& typed) {
  Words names;
  for (std::size_t i = 0; i < kChannelCount; ++i) {
    names.emplace_back(to_string(static_cast<Channel>(i)));
  }
  return with_prefix(typed.substr(0, typed.rfind(',') + 1), names);
}

Words values_of(const CLI::Option& option, const std::string& typed) {
  const std::string type = option.get_type_name();
  const std::string& name = option.get_single_name();
  if (type == "PATH=VALUE") return assignments(typed);
  if (name == "PREFIX") return setting_paths(typed, "");
  if (name == "channels") return channel_lists(typed);
  if (name == "device") return {"auto", "gpu", "cpu"};
  if (const Field* field = settings_fields().find(name)) return values_of(*field);
  // CLI11 lists the members of a set in the type's name, as "MODE:{on,off}".
  const std::size_t brace = type.find('{');
  if (brace == std::string::npos) return {};
  return CLI::detail::split(type.substr(brace + 1, type.find('}') - brace - 1), ',');
}

Words flags_of(const CLI::App& command) {
  Words flags;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty()) continue;  // hidden
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
  }
  return flags;
}

/// `before` has the whole words of the line, the first of which is the program's name.
Words candidates(const CLI::App& app, const Words& before, const std::string& typed) {
  const CLI::App* command = &app;
  Words names;
  for (const CLI::App* each : app.get_subcommands({})) {
    if (!each->get_group().empty()) names.push_back(each->get_name());
    if (before.size() > 1 && each->get_name() == before[1]) command = each;
  }
  const auto flag_with_value = [&](const std::string& word) -> const CLI::Option* {
    const CLI::Option* flag = word.starts_with('-') ? command->get_option_no_throw(word) : nullptr;
    return flag != nullptr && flag->get_items_expected_max() > 0 ? flag : nullptr;
  };

  if (const CLI::Option* flag = flag_with_value(before.back())) return values_of(*flag, typed);
  if (typed.starts_with('-')) {
    const std::size_t equals = typed.find('=');
    if (equals == std::string::npos) return flags_of(*command);
    const CLI::Option* flag = flag_with_value(typed.substr(0, equals));
    if (flag == nullptr) return {};
    return with_prefix(typed.substr(0, equals + 1), values_of(*flag, typed.substr(equals + 1)));
  }
  if (before.size() == 1) return names;
  for (const CLI::Option* option : command->get_options()) {
    if (option->get_positional()) return values_of(*option, typed);
  }
  return flags_of(*command);
}

}  // namespace

void print_completions(const CLI::App& app, std::istream& input) {
  std::string line(std::istreambuf_iterator<char>(input), {});
  if (line.ends_with('\n')) line.pop_back();
  const std::size_t last_word = line.find_last_of(" \t\n") + 1;
  const std::string typed = line.substr(last_word);
  std::istringstream words(line.substr(0, last_word));
  const Words before(std::istream_iterator<std::string>(words), {});
  if (before.empty()) return;

  const Words all = candidates(app, before, typed);
  for (const std::string& word : std::set(all.begin(), all.end())) {
    if (word.starts_with(typed)) fmt::print("{}\n", word);
  }
}

}  // namespace oriel::cli
