#include "examples/fountain/console.hpp"

#include <algorithm>
#include <utility>

namespace demo {
namespace {

using Points = std::vector<std::array<float, 3>>;

constexpr double kMetresPerNewton = 0.003;

btVector3 vector_of(const oriel::Point& point) {
  return {btScalar(point[0]), btScalar(point[1]), btScalar(point[2])};
}

const btRigidBody& rigid_of(const Fountain& fountain, const BodyIndex& body) {
  return *fountain.batches().at(body.batch).rigids.at(body.row);
}

}  // namespace

Console::Console(const oriel::Client& scene, std::vector<oriel::Node> nodes)
    : scene_(scene),
      nodes_(std::move(nodes)),
      jets_(scene.add_toggle("Jets", true)),
      pressure_(scene.add_slider("Pressure", {.min = 0.4, .max = 1.2, .value = 1})),
      gravity_(scene.add_slider("Gravity (m/s²)", {.min = 5, .max = 25, .value = 9.81})),
      show_contacts_(scene.add_toggle("Contact forces", true)),
      stir_(scene.add_button("Stir")),
      contacts_(scene.add("contacts", oriel::Contacts(Points{}, Points{}, 0.03, kMetresPerNewton),
                          {.color = {1.0, 0.85, 0.05}})),
      tether_(scene.add("tether", oriel::Lines(Points{}, Points{}, 0.02), {.color = {1, 1, 1}})) {}

std::optional<BodyIndex> Console::body_of(const std::string& node, std::uint32_t index) const {
  const auto found = std::ranges::find(nodes_, node, &oriel::Node::name);
  if (found == nodes_.end()) return std::nullopt;
  return BodyIndex{static_cast<std::size_t>(found - nodes_.begin()), index};
}

Conditions Console::steer(Fountain& fountain) {
  if (stir_.presses() > 0) fountain.stir();
  for (const oriel::Pick& pick : scene_.picks()) {
    if (const auto body = body_of(pick.node, pick.index)) picked_ = body;
  }
  grip_.reset();
  if (const std::optional<oriel::Drag> drag = scene_.drag()) {
    if (const auto body = body_of(drag->node, drag->index)) {
      grip_ = Grip{*body, vector_of(drag->local), vector_of(drag->target)};
    }
  }
  return {.gravity = btScalar(gravity_.value()),
          .jets = jets_.value(),
          .pressure = btScalar(pressure_.value()),
          .grip = grip_};
}

void Console::log(const Fountain& fountain, double time) const {
  scene_.log("Kinetic energy (J)", fountain.kinetic_energy(), time);
  scene_.log("Impacts", static_cast<double>(fountain.impacts().xyz.size()), time);
  if (!picked_) return;
  const btScalar height = rigid_of(fountain, *picked_).getCenterOfMassPosition().z();
  scene_.log("Height of the clicked body (m)", height, time);
}

void Console::draw(const Fountain& fountain) {
  contacts_drawn_ = show_contacts_.value();
  const Impacts impacts = contacts_drawn_ ? fountain.impacts() : Impacts{};
  contacts_.set({.xyz = impacts.xyz, .forces = impacts.forces});

  Points starts;
  Points ends;
  if (grip_) {
    const btVector3 held = rigid_of(fountain, grip_->body).getWorldTransform() * grip_->local;
    starts.push_back({held.x(), held.y(), held.z()});
    ends.push_back({grip_->target.x(), grip_->target.y(), grip_->target.z()});
  }
  tether_.set({.starts = starts, .ends = ends});
}

}  // namespace demo
