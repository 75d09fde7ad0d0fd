#include <flatbuffers/reflection_generated.h>

#include <algorithm>
#include <stdexcept>

#include "tools/generate/model.hpp"

namespace oriel::generate {
namespace {

constexpr std::array<TypeNames, 12> kTypes{{
    {"Bool", "boolean", "bool", "bool", "bool", false},
    {"Int", "integer", "int", "int", "int", true},
    {"Float", "real", "float", "float", "float", true},
    {"enum", "choice", "", "", "enum", false},
    {"Vec2", "vec2", "glm::vec2", "ArrayLike", "x, y", true},
    {"Vec3", "vec3", "glm::vec3", "ArrayLike", "x, y, z", true},
    {"Vec3d", "vec3d", "glm::dvec3", "ArrayLike", "x, y, z", true},
    {"Rgb", "rgb", "glm::vec3", "ArrayLike", "RGB", true},
    {"Rgba", "rgba", "glm::vec4", "ArrayLike", "RGB or RGBA", true},
    {"Hash", "texture", "TexturePtr", "Texture", "texture", false},
    {"String", "text", "std::string", "str", "text", false},
    {"Vector", "names", "std::map<std::string, std::string>", "dict[str, str | None]",
     "pairs of names", false},
}};

template <class Item>
std::string short_name(const Item& item) {
  const std::string name = item.name()->str();
  return name.substr(name.rfind('.') + 1);
}

template <class Item>
std::string doc_of(const Item& item) {
  std::string doc;
  if (item.documentation() == nullptr) return doc;
  for (const auto* line : *item.documentation()) doc += line->str();
  return doc.erase(0, doc.find_first_not_of(' '));
}

/// A compiled schema sorts fields by name; this is the order in which they were written.
std::vector<const reflection::Field*> fields_of(const reflection::Object& table) {
  std::vector<const reflection::Field*> fields;
  for (const auto* field : *table.fields()) {
    if (!field->deprecated()) fields.push_back(field);
  }
  std::sort(fields.begin(), fields.end(), [](auto* a, auto* b) { return a->id() < b->id(); });
  return fields;
}

const reflection::Object* object_of(const reflection::Schema& schema,
                                    const reflection::Field& field) {
  if (field.type()->base_type() != reflection::Obj) return nullptr;
  return schema.objects()->Get(field.type()->index());
}

void require(bool condition, const FieldModel& field, const std::string& what) {
  if (!condition) throw std::runtime_error(field.path + ": " + what);
}

FieldModel read_field(const reflection::Schema& schema, const reflection::Field& field,
                      const std::string& group) {
  FieldModel model{.name = field.name()->str(), .doc = doc_of(field), .offset = field.offset()};
  model.path = group.empty() ? model.name : group + "." + model.name;
  if (field.attributes() != nullptr) {
    for (const auto* pair : *field.attributes()) {
      model.attributes[pair->key()->str()] = pair->value()->str();
    }
  }

  std::string type = reflection::EnumNameBaseType(field.type()->base_type());
  if (const auto* object = object_of(schema, field)) {
    type = short_name(*object);
  } else if (type == "UByte" && field.type()->index() >= 0) {
    const auto& choices = *schema.enums()->Get(field.type()->index());
    type = "enum";
    model.enum_name = short_name(choices);
    for (const auto* choice : *choices.values()) {
      require(choice->value() == std::ssize(model.choices), model, "its enum must count from 0");
      model.choices.push_back(choice->name()->str());
    }
  }
  const auto* names = std::find_if(kTypes.begin(), kTypes.end(),
                                   [&](const TypeNames& known) { return known.schema == type; });
  require(names != kTypes.end(), model, "the type " + type + " is not supported");
  model.type = *names;

  const auto has = [&](const char* key) { return model.attributes.contains(key); };
  require(group.empty() || type != "Vector", model, "cannot be in a group");
  require(!model.doc.empty(), model, "needs a /// comment");
  require(field.optional(), model, "must be optional: write `= null`");
  require(has("default") != (type == "Hash" || type == "Vector"), model,
          "needs a default, unless it is a texture or a list");
  require(!names->has_range || has("direction") || (has("min") && has("max")), model,
          "needs min and max");
  return model;
}

}  // namespace

RootModel read_root(const std::string& bfbs, const std::string& type_name) {
  const auto& schema = *reflection::GetSchema(bfbs.data());
  const auto* root = schema.objects()->LookupByKey(("oriel.wire." + type_name).c_str());
  if (root == nullptr) throw std::runtime_error("the schema has no table " + type_name);

  RootModel model{.root = {.type_name = type_name, .doc = doc_of(*root)}};
  for (const auto* field : fields_of(*root)) {
    const auto* object = object_of(schema, *field);
    if (object == nullptr || object->is_struct()) {
      model.root.fields.push_back(read_field(schema, *field, ""));
      continue;
    }
    TableModel group{short_name(*object), doc_of(*object), field->name()->str(), field->offset()};
    group.field_doc = doc_of(*field);
    for (const auto* member : fields_of(*object)) {
      group.fields.push_back(read_field(schema, *member, group.name));
    }
    model.groups.push_back(std::move(group));
  }
  return model;
}

}  // namespace oriel::generate
