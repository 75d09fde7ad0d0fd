#include "protocol/recording/change_reader.hpp"

#include <cmath>

#include "protocol/field_bytes.hpp"
#include "protocol/light_checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/style.hpp"
#include "protocol/text.hpp"
#include "protocol/weather.hpp"
#include "protocol/weather_changes.hpp"
#include "schemas/material.hpp"
#include "schemas/settings.hpp"

namespace oriel::recording {
namespace {

/// A map changes the default of its factor, which then owes nothing to the table's.
void add_former_defaults(Patch& layer, const Patch& defaults) {
  if (defaults.empty()) return;
  Material material = resolve_material(layer);
  for (const auto& [path, value] : defaults) {
    const Field& field = material_fields().at(path);
    const bool is_factor = field.type == FieldType::real || field.type == FieldType::rgb;
    if (!is_factor ||
        load_value(field, field.member(&material)) == parse_value(field, field.default_text)) {
      layer.emplace(path, value);
    }
  }
}

/// The weather outranks the defaults, but not the layer that these join.
void add_former_settings(Patch& layer, Patch defaults) {
  if (defaults.empty()) return;
  const auto leave_to = [&](std::string_view preset) {
    for (const auto& [path, value] : weather_preset(preset)) defaults.erase(path);
  };
  const auto weather = resolve_settings(layer).weather;
  leave_to(settings_fields().at("weather.preset").choices[std::size_t(weather.preset)]);
  for (const WeatherChange& change : parse_weather_changes(weather.changes))
    leave_to(change.preset);
  layer.merge(defaults);
}

}  // namespace

ChangeReader::ChangeReader(Resolve resolve, Warn warn, FormerDefaults defaults)
    : resolve_(std::move(resolve)), warn_(std::move(warn)), defaults_(std::move(defaults)) {
  if (defaults_.style.empty()) return;
  plain_style_ = std::make_shared<const NodeStyle>(
      NodeStyle{.layer = defaults_.style, .values = resolve_style(defaults_.style)});
}

VersionPtr ChangeReader::apply(UnitReader& unit, const stored::Change& change) {
  require(std::isfinite(change.time()), "a time is not finite");
  draft_.step = change.step();
  draft_.time = change.time();
  draft_.episode = change.episode();
  read_producers(unit, change);
  read_materials(unit, change);
  const bool new_tree = read_nodes(unit, change);
  read_lights(unit, change);
  if (change.settings() != nullptr) read_settings(unit, *change.settings());

  draft_.materials.for_each_change(version_->materials, [&](Slot slot, auto*, auto* now) {
    require(now != nullptr || index_.users_of(slot) == 0, "a material in use is removed");
  });
  draft_.producers.for_each_change(version_->producers, [&](Slot slot, auto*, auto* now) {
    require(now != nullptr || index_.owned_by(slot).empty(), "a node's producer is removed");
  });
  if (new_tree || change.lights() != nullptr) {
    draft_.lights.for_each([&](Slot, const SceneLight& light) {
      const SceneNode* parent = draft_.nodes.get(light.parent);
      require(light.parent == kNoSlot || (parent != nullptr && parent->count <= kMaxLights),
              "a light's parent is missing or too large");
    });
  }
  return version_ = std::make_shared<const SceneVersion>(draft_);
}

Patch ChangeReader::fields(UnitReader& unit, const FieldTable& table,
                           const Tables<stored::Field>* fields) {
  return read_fields(unit, table, fields, resolve_, warn_);
}

void ChangeReader::check_owner(Slot owner) const {
  require(draft_.producers.get(owner) != nullptr, "an owner is missing");
}

void ChangeReader::read_producers(UnitReader& unit, const stored::Change& change) {
  each_slot(unit, change.producers(), kIdBlockCount, [&](const stored::Producer& stored) {
    if (stored.removed()) return draft_.producers.set(stored.slot(), nullptr);
    SceneProducer producer{unit.text(stored.name()), stored.step(), stored.time(), stored.next_id(),
                           stored.next_elastic_id()};
    if (!producer.name.empty()) check_name(producer.name, "producer");
    require(std::isfinite(producer.time), "a time is not finite");
    draft_.producers.set(stored.slot(), std::make_shared<const SceneProducer>(std::move(producer)));
  });
}

void ChangeReader::read_materials(UnitReader& unit, const stored::Change& change) {
  each_slot(unit, change.materials(), kMaxMaterials, [&](const stored::Item& stored) {
    if (stored.removed()) return draft_.materials.set(stored.slot(), nullptr);
    auto material = std::make_shared<SceneMaterial>();
    material->name = unit.text(stored.name());
    material->owner = stored.owner();
    check_name(material->name, "material");
    check_owner(material->owner);
    material->layer = fields(unit, material_fields(), stored.fields());
    add_former_defaults(material->layer, defaults_.material);
    material->values = std::make_shared<const Material>(resolve_material(material->layer));
    draft_.materials.set(stored.slot(), std::move(material));
  });
}

void ChangeReader::read_lights(UnitReader& unit, const stored::Change& change) {
  each_slot(unit, change.lights(), kMaxLights, [&](const stored::Item& stored) {
    if (stored.removed()) return draft_.lights.set(stored.slot(), nullptr);
    auto light = std::make_shared<SceneLight>();
    light->name = unit.text(stored.name());
    light->owner = stored.owner();
    light->parent = slot_of(stored.parent());
    check_name(light->name, "light");
    check_owner(light->owner);
    light->layer = fields(unit, light_fields(), stored.fields());
    light->layer.insert(defaults_.light.begin(), defaults_.light.end());
    light->values = std::make_shared<const Light>(checked_light(light->layer));
    draft_.lights.set(stored.slot(), std::move(light));
  });
}

void ChangeReader::read_settings(UnitReader& unit, const stored::Settings& stored) {
  auto settings = std::make_shared<SceneSettings>();
  settings->layer = fields(unit, settings_fields(), stored.fields());
  const std::vector<Slot> owners = unit.copy<Slot>(stored.owners());
  require(owners.size() == flatbuffers::VectorLength(stored.fields()), "a setting has no owner");
  for (flatbuffers::uoffset_t i = 0; i < owners.size(); ++i) {
    const auto found =
        settings->layer.find(flatbuffers::GetStringView(stored.fields()->Get(i)->path()));
    if (found != settings->layer.end() && owners[i] < kIdBlockCount) {
      settings->owners.emplace(found->first, owners[i]);
    }
  }
  add_former_settings(settings->layer, defaults_.settings);
  draft_.settings = std::move(settings);
}

}  // namespace oriel::recording
