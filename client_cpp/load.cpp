#include "client_cpp/oriel.hpp"
#include "client_cpp/session.hpp"
#include "protocol/scene_file.hpp"
#include "protocol/text.hpp"

namespace oriel::inline client {
namespace {

// A file's content after its last step. Being only additions, it can be undone.
struct Content {
  std::vector<Edit> additions;
  Patch settings;
  std::optional<double> time;
};

Content final_content(const std::vector<Step>& steps) {
  Content content;
  Mirror scratch;
  for (const Step& step : steps) {
    if (step.time) content.time = step.time;
    for (const Edit& edit : step.edits) {
      if (const auto* settings = std::get_if<SetSettings>(&edit)) {
        for (const auto& [path, value] : settings->patch) content.settings[path] = value;
      } else {
        scratch.edit(edit);
      }
    }
  }
  for (Edit& edit : snapshot(*scratch.commit().after()).edits) {
    if (auto* add = std::get_if<AddNode>(&edit)) add->first_id = 0;
    content.additions.push_back(std::move(edit));
  }
  return content;
}

Edit undoing(const Edit& addition) {
  if (const auto* node = std::get_if<AddNode>(&addition)) return RemoveNode{node->name};
  if (const auto* light = std::get_if<SetLight>(&addition)) return RemoveLight{light->name};
  return RemoveMaterial{std::get<SetMaterial>(addition).name};
}

}  // namespace

std::vector<Node> Client::load(const std::filesystem::path& path) const {
  Content content;
  session_->link().run_unlocked([&] { content = final_content(read_scene_file(path)); });

  Session::Editor editor = session_->edit();
  std::vector<Node> nodes;
  std::size_t applied = 0;
  try {
    for (; applied < content.additions.size(); ++applied) {
      editor.apply(content.additions[applied]);
      if (const auto* add = std::get_if<AddNode>(&content.additions[applied])) {
        nodes.emplace_back(session_, add->name, editor.find_node(add->name)->serial);
      }
    }
    if (!content.settings.empty()) editor.apply(SetSettings{content.settings});
  } catch (const Error& error) {
    while (applied > 0) editor.apply(undoing(content.additions[--applied]));
    throw Error(error.code(), printable(path.string(), 4096), error.what());
  }
  if (content.time) editor.set_time(*content.time);
  return nodes;
}

}  // namespace oriel::inline client
