#include <set>

#include "tests/fuzz/target.hpp"

namespace oriel::fuzz {

Step valid_step(const RandomEdits& random, Scene& scene, Writer writer) {
  Step step{.cut = random.one_in(6)};
  if (random.one_in(2)) step.time = random.below(5);
  for (int left = 1 + random.below(8); left > 0; --left) {
    step.edits.push_back(random.edit(scene));
    bool valid = false;
    accepts([&] {
      scene.apply(writer, step, [&](const SceneVersion&) {
        valid = true;
        throw Error(ErrorCode::busy, "", "only a trial");
      });
    });
    if (!valid) step.edits.pop_back();
  }
  scene.apply(writer, step);
  return step;
}

std::string expand(const RandomEdits& random, std::string_view pattern) {
  constexpr std::string_view kOpen = "«";
  constexpr std::string_view kClose = "»";
  std::string text(pattern);
  for (std::size_t start = 0; (start = text.rfind(kOpen)) != std::string::npos;) {
    const std::size_t end = text.find(kClose, start);
    std::vector<std::string> options(1);
    for (const char letter : text.substr(start + kOpen.size(), end - start - kOpen.size())) {
      if (letter == '|') {
        options.emplace_back();
      } else {
        options.back() += letter;
      }
    }
    text.replace(start, end + kClose.size() - start,
                 options[random.below(static_cast<int>(options.size()))]);
  }
  return text;
}

std::vector<std::string> field_words() {
  std::set<std::string> words;
  for (const FieldTable* table :
       {&settings_fields(), &material_fields(), &light_fields(), &style_fields()}) {
    for (const Field& field : table->fields) {
      words.emplace(field.path);
      for (const std::string_view choice : field.choices) words.emplace(choice);
    }
  }
  return {words.begin(), words.end()};
}

}  // namespace oriel::fuzz
