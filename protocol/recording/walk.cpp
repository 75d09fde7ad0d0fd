#include "protocol/recording/walk.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "protocol/error.hpp"
#include "protocol/recording/unit.hpp"

namespace oriel::recording {

std::optional<PageHeader> Walk::next(const PageFile& file,
                                     const std::function<bool(const PageHeader&)>& load,
                                     const std::function<void(const PageHeader&)>& pass) {
  while (const std::optional<PageHeader> record = file.record_from(offset_)) {
    offset_ = record->record_end();
    const std::uint64_t end = record->follows_a_step() ? record->last.index + 1 : 0;
    const bool has_steps = record->kind == RecordKind::steps;
    broken_ = broken_ || end != next_index() + (has_steps ? record->steps : 0);
    if (broken_ ? record->kind != RecordKind::keyframe || end <= next_index() : !has_steps) {
      if (pass) pass(*record);
    } else if (load(*record)) {
      if (std::exchange(broken_, false)) report_loss(file, record->last.index);
      last_ = record->last;
      return record;
    } else {
      broken_ = true;
    }
  }
  if (file.tail() && file.tail()->follows_a_step()) report_loss(file, file.tail()->last.index + 1);
  return {};
}

void Walk::report_loss(const PageFile& file, std::uint64_t end) const {
  if (end <= next_index()) return;
  const std::uint64_t count = end - next_index();
  file.warn(fmt::format("{} {} lost {}", count, count == 1 ? "step is" : "steps are",
                        last_ ? fmt::format("after step {} (episode {}, time {})", last_->step,
                                            last_->episode, last_->time)
                              : "at the start"));
}

std::optional<std::vector<StoredStep>> read_steps(const PageFile& file, const PageHeader& record) {
  const std::optional<Bytes> content = file.content(record);
  if (!content) return {};
  try {
    std::vector<StoredStep> steps;
    for (Bytes rest = *content; !rest.empty();) {
      Moment moment;
      require(rest.size() > sizeof moment, "a step is cut short");
      std::memcpy(&moment, rest.data(), sizeof moment);
      require(moment.index + record.steps == record.last.index + 1 + steps.size() &&
                  std::isfinite(moment.time),
              "a step is out of order");
      rest = rest.slice(sizeof moment, rest.size() - sizeof moment);
      const std::size_t size = UnitReader(rest).size();
      steps.push_back({moment, rest.slice(0, size)});
      rest = rest.slice(size, rest.size() - size);
    }
    require(!steps.empty() && steps.back().moment == record.last, "its steps are not all there");
    return steps;
  } catch (const Error& error) {
    file.refuse(record.record, error.what());
    return {};
  }
}

Boundary find_boundary(const PageFile& file, const std::function<bool(const Moment&)>& test) {
  Boundary boundary;
  const std::optional<PageHeader> page = file.last_page(test);
  if (page && page->follows_a_step()) boundary.before = page->last;
  std::uint64_t offset = page ? page->record_end() : sizeof(FileHeader);
  while (const std::optional<PageHeader> record = file.record_from(offset)) {
    offset = record->record_end();
    if (!record->follows_a_step() || test(record->last)) continue;
    const auto steps = record->kind == RecordKind::steps ? read_steps(file, *record) : std::nullopt;
    boundary.after = record->last;
    for (const StoredStep& step : steps.value_or(std::vector<StoredStep>())) {
      if (!test(step.moment)) return {boundary.before, step.moment};
      boundary.before = step.moment;
    }
    break;
  }
  return boundary;
}

}  // namespace oriel::recording
