#pragma once

#include "protocol/recording/page_file.hpp"

namespace oriel::recording {

/// Goes through the records that a reader needs, in order: those of steps and, once one of them is
/// missing, the next keyframe. It reports the steps that are lost.
class Walk {
 public:
  /// From the file's start.
  Walk() = default;
  /// From after a keyframe.
  explicit Walk(const PageHeader& keyframe)
      : offset_(keyframe.record_end()), last_(keyframe.last) {}

  std::uint64_t offset() const { return offset_; }

  /// `load` says whether a record could be read. `pass` is told of the others.
  std::optional<PageHeader> next(const PageFile& file,
                                 const std::function<bool(const PageHeader&)>& load,
                                 const std::function<void(const PageHeader&)>& pass = {});

  /// The last record was of no use beyond this step.
  void break_after(const std::optional<Moment>& last) {
    last_ = last;
    broken_ = true;
  }

 private:
  std::uint64_t next_index() const { return last_ ? last_->index + 1 : 0; }
  void report_loss(const PageFile& file, std::uint64_t end) const;

  std::uint64_t offset_ = sizeof(FileHeader);
  std::optional<Moment> last_;
  bool broken_ = false;
};

/// A step in a record of steps or a keyframe.
struct StoredStep {
  Moment moment;
  Bytes transition;
};

/// None, and a warning, unless all that the header promises are there.
std::optional<std::vector<StoredStep>> read_steps(const PageFile& file, const PageHeader& record);

/// The steps on either side of where a test of `PageFile::last_page` starts to fail. They are not
/// neighbours if steps between them are lost.
struct Boundary {
  std::optional<Moment> before;
  std::optional<Moment> after;
};
Boundary find_boundary(const PageFile& file, const std::function<bool(const Moment&)>& test);

}  // namespace oriel::recording
