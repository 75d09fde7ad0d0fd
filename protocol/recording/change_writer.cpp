#include "protocol/recording/change_writer.hpp"

#include "protocol/recording/node_parts.hpp"
#include "protocol/style.hpp"

namespace oriel::recording {
namespace {

class ChangeWriter {
 public:
  ChangeWriter(UnitWriter& unit, const Refer& refer) : unit_(unit), refer_(refer) {}

  template <class T>
  auto changes(const SlotTable<T>& before, const SlotTable<T>& now) {
    std::vector<decltype(write(0, now.get(0), now.get(0)))> tables;
    now.for_each_change(before, [&](Slot slot, const T* old, const T* item) {
      tables.push_back(write(slot, old, item));
    });
    return unit_.list(tables);
  }

  flatbuffers::Offset<stored::Settings> write(const SceneSettings& settings) {
    std::vector<Slot> owners;
    for (const auto& [path, value] : settings.layer) {
      const auto found = settings.owners.find(path);
      owners.push_back(found != settings.owners.end() ? found->second : kNoSlot);
    }
    return stored::CreateSettings(unit_, fields(settings.layer), unit_.CreateVector(owners));
  }

 private:
  flatbuffers::Offset<Tables<stored::Field>> fields(const Patch& layer) {
    return write_fields(unit_, layer, refer_);
  }

  flatbuffers::Offset<stored::Producer> write(Slot slot, const SceneProducer* /*before*/,
                                              const SceneProducer* now) {
    if (now == nullptr) return stored::CreateProducer(unit_, slot, true);
    const auto& [name, step, time, next_id, next_elastic_id] = *now;
    return stored::CreateProducer(unit_, slot, false, unit_.CreateString(name), step, time, next_id,
                                  next_elastic_id);
  }

  flatbuffers::Offset<stored::Item> write(Slot slot, const SceneMaterial* /*before*/,
                                          const SceneMaterial* now) {
    if (now == nullptr) return stored::CreateItem(unit_, slot, true);
    const auto& [name, values, layer, owner] = *now;
    return stored::CreateItem(unit_, slot, false, unit_.CreateString(name), owner, fields(layer));
  }

  flatbuffers::Offset<stored::Item> write(Slot slot, const SceneLight* /*before*/,
                                          const SceneLight* now) {
    if (now == nullptr) return stored::CreateItem(unit_, slot, true);
    const auto& [name, values, layer, owner, parent] = *now;
    return stored::CreateItem(unit_, slot, false, unit_.CreateString(name), owner, fields(layer),
                              stored_slot(parent));
  }

  flatbuffers::Offset<stored::Node> write(Slot slot, const SceneNode* before,
                                          const SceneNode* now) {
    if (now == nullptr) return stored::CreateNode(unit_, slot, true);
    static const SceneNode blank;
    const SceneNode& old = before != nullptr ? *before : blank;
    arrays_.clear();
    for_each_array(*now, old, [&](std::uint16_t kind, const auto& array, const auto& was) {
      if (!array.same_as(was)) arrays_.push_back(unit_.numbers(kind, array, was));
    });
    const bool described = before == nullptr || description_of(old) != description_of(*now);
    const bool styled = old.style != now->style || old.own_style != now->own_style;
    return stored::CreateNode(unit_, slot, false, unit_.CreateVectorOfStructs(arrays_),
                              now->scalar_extent ? unit_.fixed(*now->scalar_extent) : 0,
                              described ? description(*now) : 0, styled ? style(*now) : 0);
  }

  flatbuffers::Offset<stored::Description> description(const SceneNode& node) {
    const Geometry& geometry = node.geometry;
    const stored::Reference mesh = geometry.mesh ? refer_(geometry.mesh) : stored::Reference();
    return stored::CreateDescription(
        unit_, unit_.CreateString(node.name), node.owner, node.serial, stored_slot(node.parent),
        stored_slot(node.parent_instance.value_or(kNoSlot)), node.part_of_parent,
        static_cast<stored::Shape>(geometry.kind), static_cast<stored::Form>(geometry.form),
        unit_.fixed(geometry.half_extents), geometry.mesh ? &mesh : nullptr,
        stored_slot(node.material), unit_.CreateString(node.layer), node.label, node.count,
        node.first_id, node.camera ? camera(*node.camera) : 0,
        static_cast<stored::Annotation>(node.annotation));
  }

  flatbuffers::Offset<stored::Camera> camera(const Camera& given) {
    const auto& [projection, width, height, K, distortion, pose, near, far, parent, world] = given;
    return stored::CreateCamera(unit_, static_cast<stored::Projection>(projection), width, height,
                                unit_.fixed(K), unit_.fixed(distortion), unit_.fixed(pose), near,
                                far, world);
  }

  flatbuffers::Offset<stored::Style> style(const SceneNode& node) {
    if (!node.own_style) return stored::CreateStyle(unit_);
    const auto& [layer, values, material, overlay, remap] = *node.style;
    std::vector<flatbuffers::Offset<stored::Remap>> pairs;
    for (const auto& [name, slot] : remap) {
      pairs.push_back(stored::CreateRemap(unit_, unit_.CreateString(name), stored_slot(slot)));
    }
    return stored::CreateStyle(unit_, fields(*node.own_style), fields(layer), stored_slot(material),
                               stored_slot(overlay), unit_.list(pairs));
  }

  UnitWriter& unit_;
  const Refer& refer_;
  std::vector<stored::Numbers> arrays_;
};

}  // namespace

flatbuffers::Offset<stored::Change> write_change(UnitWriter& unit, const SceneVersion* before,
                                                 const SceneVersion& now, const Refer& refer) {
  static const SceneVersion nothing{.settings = nullptr};
  const SceneVersion& old = before != nullptr ? *before : nothing;
  ChangeWriter writer(unit, refer);
  return stored::CreateChange(
      unit, now.step, now.time, now.episode, writer.changes(old.producers, now.producers),
      writer.changes(old.nodes, now.nodes), writer.changes(old.materials, now.materials),
      writer.changes(old.lights, now.lights),
      old.settings != now.settings ? writer.write(*now.settings) : 0);
}

}  // namespace oriel::recording
