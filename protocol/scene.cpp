#include "protocol/scene.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

#include "protocol/error.hpp"
#include "protocol/limits.hpp"
#include "protocol/scene_editor.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

/// A block of ids, and the name that it is kept for.
struct Seat {
  std::string name;
  std::size_t writers = 0;
  /// The key of the writer that has claimed the name, or 0.
  std::uint64_t holder = 0;
};

struct WriterState {
  Slot owner = kNoSlot;
  std::uint64_t process = 0;
  /// 0 until it has sent one.
  std::uint64_t last_step = 0;
  bool has_claimed = false;
};

/// FNV-1a. A name's block must not depend on the order in which producers connect.
std::uint32_t stable_hash(std::string_view name) {
  std::uint32_t hash = 2166136261U;
  for (const unsigned char byte : name) hash = (hash ^ byte) * 16777619U;
  return hash;
}

}  // namespace

class Scene::State {
 public:
  explicit State(std::size_t cache_bytes) : editor(cache_bytes, BadPoses::refuse) {}

  Slot seat_for(std::string_view name, std::optional<std::uint32_t> id_base) const {
    if (name == kMainProducer) return kMainOwner;
    if (name.empty()) return kGuestOwner;
    check_name(name, "producer");
    constexpr Slot kFirst = kGuestOwner + 1;
    for (Slot slot = kFirst; slot < kIdBlockCount; ++slot) {
      if (seats[slot].name == name) return slot;
    }
    const auto vacant = [&](Slot slot) {
      return slot >= kFirst && seats[slot].writers == 0 && !editor.owns_anything(slot);
    };
    if (id_base && vacant(*id_base / kIdBlockSize)) return *id_base / kIdBlockSize;
    constexpr Slot kCount = kIdBlockCount - kFirst;
    for (Slot probe = 0; probe < kCount; ++probe) {
      const Slot slot = kFirst + (stable_hash(name) % kCount + probe) % kCount;
      if (vacant(slot)) return slot;
    }
    throw Error(ErrorCode::limit_exceeded, "producer",
                fmt::format("the scene has its limit of {} producers beside main", kCount));
  }

  void check_may_edit(std::uint64_t key, const WriterState& writer) const {
    const Seat& seat = seats[writer.owner];
    if (seat.holder == key) return;
    if (writer.has_claimed) {
      throw Error(ErrorCode::forbidden, "producer",
                  fmt::format("a newer connection of this process has taken over {}",
                              in_quotes(seat.name)));
    }
    if (seat.holder != 0 &&
        (writer.process == 0 || writer.process != writers.at(seat.holder).process)) {
      throw Error(ErrorCode::name_in_use, "producer",
                  fmt::format("{} is in use by another process that is still connected; stop it, "
                              "or choose another producer or scene",
                              in_quotes(seat.name)));
    }
  }

  SceneEditor editor;
  std::array<Seat, kIdBlockCount> seats;
  std::map<std::uint64_t, WriterState> writers;
  std::uint64_t next_key = 1;
};

Scene::Scene(std::size_t cache_bytes) : state_(std::make_unique<State>(cache_bytes)) {}
Scene::~Scene() = default;
Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;

void Scene::set_limits(const Limits& limits) { state_->editor.set_limits(limits); }

Writer Scene::join(std::string_view producer, std::uint64_t process,
                   std::optional<std::uint32_t> id_base) {
  const Slot owner = state_->seat_for(producer, id_base);
  state_->seats[owner].name = producer;
  ++state_->seats[owner].writers;
  const std::uint64_t key = state_->next_key++;
  state_->writers[key] = {.owner = owner, .process = process};
  return {key, owner * kIdBlockSize};
}

void Scene::leave(Writer writer) {
  const auto left = state_->writers.extract(writer.key);
  if (left.empty()) return;
  Seat& seat = state_->seats[left.mapped().owner];
  --seat.writers;
  if (seat.holder == writer.key) seat.holder = 0;
}

const VersionPtr& Scene::apply(Writer handle, const Step& step, const Admission& admit) {
  WriterState& writer = state_->writers.at(handle.key);
  SceneEditor& editor = state_->editor;
  Seat& seat = state_->seats[writer.owner];
  const bool guest = writer.owner == kGuestOwner;

  const std::uint64_t number =
      step.number != 0 || step.replace ? step.number : writer.last_step + 1;
  if (number <= writer.last_step && !step.replace) {
    throw Error(ErrorCode::out_of_range, "number",
                fmt::format("step {} cannot follow step {}", number, writer.last_step));
  }
  if (guest && step.replace) {
    throw Error(ErrorCode::forbidden, "replace", "a guest cannot replace content");
  }
  if (!guest && !writer.has_claimed && !step.replace && step.edits.empty()) {
    // A program that only watches may commit too, and must not wipe the scene.
    writer.last_step = number;
    return editor.version();
  }
  if (!guest) state_->check_may_edit(handle.key, writer);

  const bool starts = guest ? editor.version()->producers.get(kGuestOwner) == nullptr
                            : !writer.has_claimed || step.replace;
  try {
    if (starts) editor.start_producer(writer.owner, seat.name);
    for (const Edit& edit : step.edits) editor.apply(writer.owner, edit);
    if (admit) admit(editor.draft());
    editor.publish(writer.owner, number, step.time, step.cut);
  } catch (...) {
    editor.roll_back();
    throw;
  }
  writer.last_step = number;
  if (!guest) {
    writer.has_claimed = true;
    seat.holder = handle.key;
  }
  return editor.version();
}

void Scene::adopt(VersionPtr version) {
  for (auto& [key, writer] : state_->writers) {
    if (version->producers.get(writer.owner) != nullptr) continue;
    writer.has_claimed = false;
    state_->seats[writer.owner].holder = 0;
  }
  version->producers.for_each_change(
      state_->editor.version()->producers, [&](Slot slot, const auto* before, const auto* now) {
        if (now == nullptr || (before != nullptr && before->name == now->name)) return;
        // So that a producer who joins is given the ids that it has there.
        for (Seat& seat : state_->seats) {
          if (seat.name == now->name) seat.name.clear();
        }
        state_->seats.at(slot).name = now->name;
      });
  state_->editor.adopt(std::move(version));
}

const VersionPtr& Scene::version() const { return state_->editor.version(); }

std::uint64_t Scene::step_for(Writer handle) const {
  const WriterState& writer = state_->writers.at(handle.key);
  return writer.owner != kGuestOwner && writer.last_step != 0 ? writer.last_step : version()->step;
}

const SceneNode* Scene::find_node(std::string_view name) const {
  return state_->editor.find_node(name);
}

std::optional<InstanceName> Scene::find_id(std::uint32_t id) const {
  const SceneNode* node = state_->editor.find_id(id);
  if (node == nullptr) return std::nullopt;
  return InstanceName{node->name, id - node->first_id};
}

ResourceStore& Scene::resources() { return state_->editor.resources(); }

Patch Scene::whole_settings(const Patch& settings) {
  return state_->editor.whole_patch(settings_fields(), settings);
}

}  // namespace oriel
