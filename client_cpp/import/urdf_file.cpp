#include "client_cpp/import/urdf_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "protocol/text.hpp"

namespace oriel {
namespace {

/// What a box's or a cylinder's extent of 0 becomes, in metres.
constexpr double kThinnest = 1e-6;

struct Link {
  pugi::xml_node element;
  /// The joint whose child it is, and that joint's parent.
  pugi::xml_node joint;
  std::size_t parent = 0;
  std::vector<std::size_t> children;
  std::optional<std::size_t> node;
};

class UrdfParser {
 public:
  explicit UrdfParser(const UrdfXml& xml) : xml_(xml) {}

  UrdfFile parse(bool with_masses) {
    read_links();
    connect_links();
    add_links();
    add_joints();
    follow_mimics();
    // A name may be used before the place that defines it, which may be within a visual.
    for (const pugi::xml_node material : xml_.root().children("material")) define(material);
    for (const Link& link : links_) {
      for (const pugi::xml_node visual : link.element.children("visual"))
        define(visual.child("material"));
    }
    for (const Link& link : links_) {
      for (const char* kind : {"visual", "collision"}) {
        for (const pugi::xml_node shape : link.element.children(kind)) add_shape(shape, *link.node);
      }
      if (with_masses) add_mass(link);
    }
    return std::move(file_);
  }

 private:
  std::string name_of(pugi::xml_node element) const {
    return in_quotes(xml_.text(element, "name"));
  }

  void warn(pugi::xml_node element, std::string_view text) {
    file_.model.report.warnings.push_back(xml_.at(element, text));
  }

  void read_links() {
    for (const pugi::xml_node element : xml_.root().children("link")) {
      if (!link_index_.emplace(xml_.required(element, "name"), links_.size()).second) {
        xml_.fail(element, "there is a link " + name_of(element) + " already");
      }
      links_.push_back({element});
    }
    if (links_.empty()) xml_.fail(xml_.root(), "the robot has no links");
  }

  /// `end` is "parent" or "child".
  std::size_t link_at(pugi::xml_node joint, const char* end) const {
    const pugi::xml_node element = xml_.required_child(joint, end);
    const std::string name = xml_.required(element, "link");
    if (link_index_.contains(name)) return link_index_.at(name);
    std::vector<std::string_view> names;
    for (const auto& entry : link_index_) names.push_back(entry.first);
    xml_.fail(element, fmt::format("joint {} names the link {}, which is not there{}",
                                   name_of(joint), in_quotes(name), suggestion(name, names)));
  }

  void connect_links() {
    std::set<std::string> names;
    for (const pugi::xml_node joint : xml_.root().children("joint")) {
      if (!names.insert(xml_.required(joint, "name")).second) {
        xml_.fail(joint, "there is a joint " + name_of(joint) + " already");
      }
      const std::size_t parent = link_at(joint, "parent");
      const std::size_t index = link_at(joint, "child");
      Link& child = links_[index];
      if (child.joint) {
        xml_.fail(joint,
                  fmt::format("link {} is the child of both {} and {}; a URDF must be a tree",
                              name_of(child.element), name_of(child.joint), name_of(joint)));
      }
      child.joint = joint;
      child.parent = parent;
      links_[parent].children.push_back(index);
    }
  }

  /// Parents first.
  void add_links() {
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < links_.size(); ++i) {
      if (links_[i].joint) continue;
      if (!order.empty()) {
        xml_.fail(links_[i].element,
                  fmt::format("no joint connects the links {} and {}",
                              name_of(links_[order[0]].element), name_of(links_[i].element)));
      }
      order.push_back(i);
    }
    for (std::size_t next = 0; next < order.size(); ++next) {
      Link& link = links_[order[next]];
      ModelNode node{.name = xml_.text(link.element, "name")};
      if (link.joint) node.parent = links_[link.parent].node;
      xml_.read_origin(link.joint, node);
      link.node = next;
      file_.model.nodes.push_back(std::move(node));
      order.insert(order.end(), link.children.begin(), link.children.end());
    }
    for (const Link& link : links_) {
      if (!link.node)
        xml_.fail(link.joint,
                  "joint " + name_of(link.joint) + " is in or below a loop; a URDF must be a tree");
      file_.model.links.push_back(*link.node);
    }
  }

  void add_joints() {
    for (const pugi::xml_node element : xml_.root().children("joint")) {
      const std::string type = xml_.required(element, "type");
      if (type == "fixed") continue;
      const Link& child = links_[link_at(element, "child")];
      if (type == "floating" || type == "planar" || type == "spherical") {
        file_.model.report.found.push_back(
            fmt::format("{} joint {}, which takes no angle: set the pose of link {}", type,
                        name_of(element), name_of(child.element)));
        continue;
      }
      if (type != "revolute" && type != "continuous" && type != "prismatic") {
        xml_.fail(element,
                  fmt::format("joint {} has the type {}; expected revolute, continuous, prismatic, "
                              "fixed, floating or planar",
                              name_of(element), in_quotes(type)));
      }
      ModelJoint joint{.name = xml_.text(element, "name"),
                       .type = type == "prismatic" ? JointType::prismatic : JointType::revolute,
                       .node = *child.node,
                       .axis = xml_.triple(element.child("axis"), "xyz", Point{1, 0, 0})};
      const double length = std::hypot(joint.axis[0], joint.axis[1], joint.axis[2]);
      if (length == 0)
        xml_.fail(element.child("axis"), "the axis of joint " + name_of(element) + " is zero");
      for (double& component : joint.axis) component /= length;
      const pugi::xml_node limit = element.child("limit");
      if (type != "continuous" && (limit.attribute("lower") || limit.attribute("upper"))) {
        joint.lower = xml_.number(limit, "lower", 0);
        joint.upper = xml_.number(limit, "upper", 0);
      }
      file_.model.joints.push_back(std::move(joint));
      mimics_.push_back(element.child("mimic"));
    }
  }

  void follow_mimics() {
    std::vector<ModelJoint>& joints = file_.model.joints;
    std::map<std::string_view, std::size_t> index;
    for (std::size_t i = 0; i < joints.size(); ++i) index[joints[i].name] = i;
    for (std::size_t i = 0; i < joints.size(); ++i) {
      if (!mimics_[i]) continue;
      const std::string leader = xml_.required(mimics_[i], "joint");
      if (!index.contains(leader)) {
        warn(mimics_[i],
             fmt::format("there is no moving joint {} for {} to mimic, so it moves by itself",
                         in_quotes(leader), in_quotes(joints[i].name)));
        continue;
      }
      joints[i].mimic = {index[leader], xml_.number(mimics_[i], "multiplier", 1),
                         xml_.number(mimics_[i], "offset", 0)};
    }
    for (std::size_t i = 0; i < joints.size(); ++i) {
      std::optional<JointMimic>& own = joints[i].mimic;
      for (std::size_t steps = 0; own && joints[own->joint].mimic; ++steps) {
        if (steps > joints.size()) xml_.fail(mimics_[i], "joints mimic each other in a circle");
        const JointMimic next = *joints[own->joint].mimic;
        own = {next.joint, own->multiplier * next.multiplier,
               own->multiplier * next.offset + own->offset};
      }
    }
  }

  /// Notes a <material> that has a colour or a texture. The first of a name answers to that name.
  void define(pugi::xml_node element) {
    UrdfMaterial material{.name = xml_.text(element, "name"),
                          .texture = xml_.text(element.child("texture"), "filename")};
    if (const pugi::xml_node color = element.child("color"); color.attribute("rgba")) {
      std::array<double, 4> rgba{0, 0, 0, 1};
      xml_.read(color, "rgba", rgba, 3);
      material.rgba = rgba;
      for (double& value : *material.rgba) value = std::clamp(value, 0.0, 1.0);
      if (material.rgba != rgba) warn(color, "rgba runs from 0 to 1, and is cut to that");
    }
    if (!material.rgba && material.texture.empty()) return;
    const auto [same, is_new] = distinct_.try_emplace(
        {material.name, material.rgba, material.texture}, file_.materials.size());
    defined_at_[element] = same->second;
    if (!material.name.empty()) named_.emplace(material.name, same->second);
    if (is_new) file_.materials.push_back(std::move(material));
  }

  void read_material(pugi::xml_node element, UrdfShape& shape) const {
    const std::string name = xml_.text(element, "name");
    if (defined_at_.contains(element)) {
      shape.material = defined_at_.at(element);
    } else if (named_.contains(name)) {
      shape.material = named_.at(name);
    } else if (!name.empty()) {
      shape.undefined = xml_.at(element, "material " + in_quotes(name) + " is not defined");
    }
  }

  /// None for a shape of no size, which stands in for no geometry in many robots.
  Geometry primitive(pugi::xml_node element, std::string_view kind) const {
    Point size{};
    ShapeKind shape = ShapeKind::box;
    if (kind == "box") {
      size = xml_.triple(element, "size");
    } else {
      const double width = 2 * xml_.number(element, "radius");
      size = {width, width, kind == "sphere" ? width : xml_.number(element, "length")};
      shape = kind == "sphere"    ? ShapeKind::ellipsoid
              : kind == "capsule" ? ShapeKind::capsule
                                  : ShapeKind::cylinder;
    }
    if (std::ranges::min(size) < 0)
      xml_.fail(element, fmt::format("<{}> has a negative size", kind));
    if (shape == ShapeKind::capsule) size[2] += size[0];
    if (std::ranges::count(size, 0.0) > 1) return {};
    Geometry geometry{shape};
    for (int axis = 0; axis < 3; ++axis) {
      geometry.half_extents[axis] = static_cast<float>(std::max(size[axis], kThinnest) / 2);
    }
    return geometry;
  }

  void add_shape(pugi::xml_node element, std::size_t link) {
    UrdfShape shape{.node = {.name = element.name(), .parent = link, .part_of_parent = true},
                    .collision = std::string_view(element.name()) == "collision"};
    xml_.read_origin(element, shape.node);
    const pugi::xml_node geometry =
        xml_.required_child(element, "geometry").find_child([](pugi::xml_node child) {
          return child.type() == pugi::node_element;
        });
    const std::string_view kind = geometry.name();
    if (kind == "mesh") {
      shape.mesh = xml_.required(geometry, "filename");
      shape.where = xml_.at(geometry, "");
      shape.node.scale = xml_.triple(geometry, "scale", Point{1, 1, 1});
    } else if (kind == "box" || kind == "sphere" || kind == "cylinder" || kind == "capsule") {
      shape.node.geometry = primitive(geometry, kind);
      if (shape.node.geometry.kind == ShapeKind::none) return;
    } else {
      const std::string reason = "<geometry> needs a box, sphere, cylinder, capsule or mesh";
      if (!shape.collision) xml_.fail(element.child("geometry"), reason);
      return warn(element.child("geometry"), reason + "; this collision shape is left out");
    }
    if (!shape.collision) read_material(element.child("material"), shape);
    file_.shapes.push_back(std::move(shape));
  }

  void add_mass(const Link& link) {
    const pugi::xml_node inertial = link.element.child("inertial");
    if (xml_.number(inertial.child("mass"), "value", 0) <= 0) return;
    file_.model.centers_of_mass.emplace_back(*link.node,
                                             xml_.triple(inertial.child("origin"), "xyz", Point{}));
  }

  const UrdfXml& xml_;
  UrdfFile file_;
  std::vector<Link> links_;
  std::map<std::string, std::size_t> link_index_;
  /// For each of the model's joints.
  std::vector<pugi::xml_node> mimics_;
  /// Indices of `file_.materials`.
  std::map<std::tuple<std::string, std::optional<std::array<double, 4>>, std::string>, std::size_t>
      distinct_;
  std::map<pugi::xml_node, std::size_t> defined_at_;
  std::map<std::string, std::size_t> named_;
};

}  // namespace

UrdfFile parse_urdf(const UrdfXml& xml, bool with_masses) {
  return UrdfParser(xml).parse(with_masses);
}

}  // namespace oriel
