#pragma once

#include <optional>
#include <vector>

#include "client_cpp/oriel.hpp"
#include "examples/fountain/fountain.hpp"

namespace demo {

/// What viewers can do to the fountain, and what they are shown of it beside its bodies.
class Console {
 public:
  /// `nodes` are those of the fountain's batches.
  Console(const oriel::Client& scene, std::vector<oriel::Node> nodes);

  /// Before a step: acts on what viewers have done, and gives the step's conditions.
  Conditions steer(Fountain& fountain);
  /// After it.
  void log(const Fountain& fountain, double time) const;

  /// Sets the contact arrows, and the line to the pointer that holds a body.
  void draw(const Fountain& fountain);
  /// `draw` would now show something else, even if the run is paused.
  bool is_outdated() const { return contacts_drawn_ != show_contacts_.value(); }

 private:
  std::optional<BodyIndex> body_of(const std::string& node, std::uint32_t index) const;

  const oriel::Client& scene_;
  const std::vector<oriel::Node> nodes_;
  const oriel::Toggle jets_;
  const oriel::Slider pressure_;
  const oriel::Slider gravity_;
  const oriel::Toggle show_contacts_;
  const oriel::Button stir_;
  const oriel::Node contacts_;
  const oriel::Node tether_;
  bool contacts_drawn_ = false;
  std::optional<BodyIndex> picked_;
  std::optional<Grip> grip_;
};

}  // namespace demo
