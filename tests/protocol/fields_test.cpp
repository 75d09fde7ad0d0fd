#include <cmath>

#include "protocol/field_bytes.hpp"
#include "protocol/field_table.hpp"
#include "protocol/text.hpp"
#include "schemas/light.hpp"
#include "schemas/material.hpp"
#include "schemas/settings.hpp"
#include "tests/protocol/support.hpp"

using namespace oriel;
using namespace oriel::test;

namespace {

void for_each_field(const std::function<void(const FieldTable&, const Field&)>& visit) {
  for (const FieldTable* table : {&settings_fields(), &material_fields(), &light_fields()}) {
    for (const Field& field : table->fields) {
      INFO(std::string(field.path));
      visit(*table, field);
    }
  }
}

bool is_numeric(const Field& field) {
  return field.type == FieldType::integer || field.type == FieldType::real ||
         component_count(field.type) != 0;
}

Value filled(const Field& field, double number) {
  const std::size_t count = component_count(field.type);
  return count == 0 ? Value(number) : Value(Value::Numbers(count, number));
}

std::vector<Value> extremes(const Field& field) {
  if (is_numeric(field)) return {filled(field, field.min), filled(field, field.max)};
  if (field.type == FieldType::boolean) return {true, false};
  if (field.path.ends_with(".lut")) {
    return {make_texture({.width = 4, .height = 2, .radiance = Array(std::vector<float>(24))})};
  }
  if (field.path == "weather.changes") return {"storm at 10 over 20, clear at 60"};
  if (field.type == FieldType::text) return {"a name"};
  if (field.radiance) return {glow(7)};
  if (field.type == FieldType::texture) return {pixel(7)};
  std::vector<Value> names;
  for (const auto name : field.choices) names.emplace_back(std::string(name));
  return names;
}

Patch sent(const FieldTable& table, const Patch& patch) {
  Edit edit = SetSettings{patch};
  if (&table == &material_fields()) edit = SetMaterial{"m", patch};
  if (&table == &light_fields()) edit = SetLight{"l", patch};
  return std::visit(
      [](const auto& set) -> Patch {
        if constexpr (requires { set.patch; }) return set.patch;
        return {};
      },
      through_wire(Step{.edits = {edit}}).edits.at(0));
}

}  // namespace

TEST_CASE("every number is accepted at the ends of its range and refused beyond them") {
  for_each_field([](const FieldTable&, const Field& field) {
    if (!is_numeric(field)) return;
    const auto outcome = [&](double x) {
      return refused([&] { checked(field, filled(field, x)); });
    };
    const auto past = [&](double end) {
      return field.type == FieldType::integer ? 1 : std::max(1e-6, std::abs(end) * 1e-6);
    };
    const std::string error = "out_of_range " + std::string(field.path);
    CHECK(outcome(field.min) == "no error");
    CHECK(outcome(field.max) == "no error");
    CHECK(outcome(field.min - past(field.min)) == error);
    CHECK(outcome(field.max + past(field.max)) == error);
    CHECK(outcome(kInfinity) == error);
    CHECK(outcome(kNan) != "no error");
    if (field.direction) CHECK(outcome(0) == error);
  });
}

TEST_CASE("every field refuses a value of another type") {
  for_each_field([](const FieldTable&, const Field& field) {
    const Value scalar = field.type == FieldType::text ? Value(true) : Value("nonsense");
    for (const Value& wrong : {scalar, Value(Value::Numbers(7, 0.5))}) {
      CHECK(refused([&] { checked(field, wrong); }) ==
            "invalid_argument " + std::string(field.path));
    }
  });
}

TEST_CASE("every field survives the wire and text, set or unset") {
  for_each_field([](const FieldTable& table, const Field& field) {
    const std::string path(field.path);
    for (const Value& given : extremes(field)) {
      const Value value = checked(field, given);
      const Patch received = sent(table, {{path, value}});
      REQUIRE(received.size() == 1);
      CHECK(to_string(checked(field, received.at(path))) == to_string(value));
      if (field.type != FieldType::texture) CHECK(parse_value(field, to_string(value)) == value);
    }
    CHECK(sent(table, {{path, {}}}) == Patch{{path, {}}});
  });
}

TEST_CASE("every struct starts at its documented default, and presets are in range") {
  Settings settings;
  Material material;
  Light light;
  for_each_field([&](const FieldTable& table, const Field& field) {
    if (field.type == FieldType::texture || field.type == FieldType::text) return;
    void* root = &settings;
    if (&table == &material_fields()) root = &material;
    if (&table == &light_fields()) root = &light;
    CHECK(load_value(field, field.member(root)) == parse_value(field, field.default_text));
    for (const auto text : field.preset_text) CHECK_NOTHROW(parse_value(field, text));
  });
}

TEST_CASE("a picture's settings outrank the scene's, which outrank the preset") {
  CHECK(resolve_settings({}) == Settings{});
  CHECK(resolve_settings({{"preset", "high"}}).msaa.samples == 4);
  CHECK(resolve_settings({{"preset", "high"}}, {{"preset", "ultra"}}).msaa.samples == 5);
  CHECK(resolve_settings({{"msaa.samples", 2}}, {{"preset", "ultra"}}).msaa.samples == 2);
  CHECK(resolve_settings({{"msaa.samples", 2}}, {{"msaa.samples", 3}}).msaa.samples == 3);
  CHECK(resolve_settings({{"msaa.samples", 2}}, {{"msaa.samples", {}}}).msaa.samples == 2);

  Patch layer{{"preset", "high"}, {"msaa.samples", 2}};
  apply_patch(layer, {{"msaa.samples", {}}, {"sun.direction", {1, 0, -1}}});
  CHECK(resolve_settings(layer).msaa.samples == 4);
  CHECK(resolve_settings(layer).sun.direction == glm::vec3(1, 0, -1));
}

TEST_CASE("RGB is opaque RGBA") {
  const Patch patch = checked(material_fields(), {{"base_color", {0.5, 0.25, 1}}});
  CHECK(resolve_material(patch).base_color == glm::vec4(0.5, 0.25, 1, 1));
}

TEST_CASE("PATH=VALUE is read as people type it") {
  const auto read = [](const char* text) {
    return parse_assignment(settings_fields(), text).second;
  };
  CHECK(read("sun.direction=1,0,-1") == Value(1, 0, -1));
  CHECK(read(" sun.direction = (+1, 0, -1.0) \r") == Value(1, 0, -1));
  CHECK(read("sun.enabled=False") == Value(false));
  CHECK(read("sun.enabled=1") == Value(true));
  CHECK(read("preset=HIGH") == Value("high"));
  CHECK(read("preset=none") == Value());
  CHECK(read("tone.curve=none") == Value("none"));
  CHECK(read("tone.curve=null") == Value());
  CHECK(refused([&] { read("preset"); }) == "invalid_argument");
  CHECK(refused([&] { read("tone.exposure=1x"); }) == "invalid_argument tone.exposure");
  CHECK(refused([&] { read("tone.exposure=0,5"); }) == "invalid_argument tone.exposure");
  CHECK(refused([&] { read("tone.exposure=nan"); }) == "out_of_range tone.exposure");
  CHECK(refused([&] { read("msaa.samples=2.5"); }) == "invalid_argument msaa.samples");
}

TEST_CASE("a misspelling is answered with the nearest name") {
  const auto said = [](const char* text) {
    return message_of([&] { parse_assignment(settings_fields(), text); });
  };
  CHECK(said("sun.intesnity=1") ==
        R"(sun.intesnity: no such setting; did you mean "sun.intensity"?)");
  CHECK(said("exposure=1").ends_with(R"(did you mean "tone.exposure"?)"));
  CHECK(said("preset=hihg").ends_with(R"(did you mean "high"?)"));
  CHECK(said("qqqqqq=1") == "qqqqqq: no such setting");
  CHECK(message_of([] { parse_channel("colour"); }).ends_with(R"(did you mean "color"?)"));
}

TEST_CASE("names are text, and text in errors stays text") {
  CHECK_NOTHROW(check_name("bras/\xC3\xA9paule \xF0\x9F\xA4\x96", "name"));
  for (const char* bad : {"", "a\nb", "\x1b[2J", "\xC3", "\xC0\xAF", "\xED\xA0\x80", "\xC2\x9B"}) {
    CHECK(refused([&] { check_name(bad, "name"); }) == "invalid_argument name");
  }
  CHECK(refused([] { check_name(std::string(1025, 'a'), "name"); }) == "limit_exceeded name");
  CHECK(printable("a\n\xFF\xC3\xA9") == "a\\x0a\\xff\xC3\xA9");
  CHECK(printable("abcdef", 3) == "abc...");
}
