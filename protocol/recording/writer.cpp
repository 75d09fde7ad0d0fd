#include "protocol/recording/writer.hpp"

#include <algorithm>

#include "protocol/recording/stored_fields.hpp"
#include "protocol/recording/stored_resources.hpp"

namespace oriel {
namespace {

using recording::RecordKind;

constexpr std::uint64_t kBatchBytes = std::uint64_t{1} << 20;
/// What a seek decodes after its keyframe, unless the scene is larger.
constexpr std::uint64_t kSeekBytes = std::uint64_t{8} << 20;
/// Decoding a step costs as much as this many bytes do.
constexpr std::uint64_t kStepCostBytes = 1024;
/// Resources that the scene has dropped are remembered, in case they return, until there are more.
constexpr std::size_t kRememberedResources = 4096;

Bytes moment_bytes(const Moment& moment) { return pooled_copy(recording::bytes_in(moment)); }

}  // namespace

RecordingWriter::RecordingWriter(int descriptor)
    : pages_(descriptor), sweep_at_(kRememberedResources) {
  pages_.append(RecordKind::defaults, recording::write_defaults());
}

TransitionEncoder RecordingWriter::new_encoder() {
  return TransitionEncoder([this](const Resource& resource) { return store(resource); });
}

std::uint64_t RecordingWriter::store(const Resource& resource) {
  if (resources_.size() >= sweep_at_) {
    std::erase_if(resources_, [](const auto& entry) { return entry.second.alive.expired(); });
    sweep_at_ = 2 * resources_.size() + kRememberedResources;
  }
  StoredResource& entry = resources_[hash_of(resource)];
  std::visit([&](const auto& data) { entry.alive = data; }, resource);
  if (entry.offset == 0) {
    recording::UnitWriter unit;
    entry.offset =
        pages_.append(RecordKind::resource, unit.finish(recording::write_resource(unit, resource)));
  }
  return entry.offset;
}

Moment RecordingWriter::moment_after(const SceneVersion& version) const {
  std::optional<std::uint64_t> step;
  version.producers.for_each([&](Slot, const SceneProducer& producer) {
    if (!step && !producer.name.empty()) step = producer.step;
  });
  Moment moment{
      .episode = version.episode, .time = version.time, .run = 1, .step = step.value_or(0)};
  if (!last_) return moment;
  const bool continues = version.episode == scene_episode_;
  moment.index = last_->index + 1;
  moment.episode = last_->episode + (continues ? 0 : 1);
  if (continues) moment.time = std::max(moment.time, last_->time);
  moment.run = last_->run + (moment.step < last_->step ? 1 : 0);
  return moment;
}

// A keyframe is also where reading resumes after damage, so a small scene has them often. They take
// a sixteenth of its file, and up to a third of a very large scene's.
bool RecordingWriter::is_keyframe_due() const {
  return bytes_since_ >= std::min(16 * keyframe_bytes_, std::max(kSeekBytes, 2 * keyframe_bytes_));
}

void RecordingWriter::add(const Snapshot& snapshot) {
  last_ = moment_after(*snapshot.version);
  scene_episode_ = snapshot.version->episode;
  const Bytes transition = encoder_.encode(snapshot);
  batch_.push_back(moment_bytes(*last_));
  batch_.push_back(transition);
  batch_bytes_ += transition.size();
  // The first step is whole, and serves as a keyframe.
  (last_->index == 0 ? keyframe_bytes_ : bytes_since_) += transition.size() + kStepCostBytes;
  if (batch_bytes_ >= kBatchBytes || is_keyframe_due()) write();
  if (!is_keyframe_due()) return;

  const std::array parts{moment_bytes(*last_), new_encoder().encode(snapshot)};
  pages_.append(RecordKind::keyframe, parts, 1, *last_);
  keyframe_bytes_ = parts[1].size() + kStepCostBytes;
  bytes_since_ = 0;
}

void RecordingWriter::write() {
  plots_.write(pages_);
  if (batch_.empty()) return;
  pages_.append(RecordKind::steps, batch_, batch_.size() / 2, *last_);
  written_ = last_;
  batch_.clear();
  batch_bytes_ = 0;
}

void RecordingWriter::finish() {
  write();
  pages_.append(RecordKind::end, Bytes());
}

}  // namespace oriel
