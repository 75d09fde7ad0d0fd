#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/array.hpp"
#include "protocol/limit_table.hpp"
#include "protocol/recording/page.hpp"

namespace oriel::recording {

/// Finds and reads a file's records. It keeps no index: every page says where it lies in the run,
/// so a search is a bisection, in a file that is cut short or damaged as in any other. Copies share
/// the descriptor and the warnings, and each may be used by a thread of its own.
class PageFile {
 public:
  /// Throws unless it is a recording in a version that this release reads.
  PageFile(const std::filesystem::path& path, const Limits& limits);

  /// Takes in what has been appended since.
  void refresh();

  const std::string& name() const;
  int descriptor() const;
  std::uint64_t size() const { return size_; }
  /// A page of the last record that is there in full; none if there is no such record.
  const std::optional<PageHeader>& tail() const { return tail_; }

  /// The first record that starts at or after `offset`. Bytes before it are reported as damaged.
  std::optional<PageHeader> record_from(std::uint64_t offset) const;
  std::optional<PageHeader> page_before(std::uint64_t offset) const;
  /// The last page whose step passes the test, or that precedes all steps. No step that fails may
  /// be followed by one that passes.
  std::optional<PageHeader> last_page(const std::function<bool(const Moment&)>& test) const;

  // These three report damage, and then give nothing. A record past `record_size` is not damaged,
  // so it throws.

  /// The record that another has pointed to.
  std::optional<PageHeader> record_at(std::uint64_t offset, RecordKind kind) const;
  /// A record's bytes as stored.
  std::optional<Bytes> stored(const PageHeader& record) const;
  std::optional<Bytes> content(const PageHeader& record) const;

  /// Each is kept once, up to a limit.
  void warn(const std::string& warning) const;
  /// For a record that matches its checksums and yet makes no sense.
  void refuse(std::uint64_t record, const std::string& reason) const;
  std::vector<std::string> warnings() const;

 private:
  struct Shared;

  /// Gives how many there were.
  std::size_t read(std::uint64_t offset, std::span<std::byte> bytes) const;
  std::optional<PageHeader> page_at(std::uint64_t offset) const;
  /// The first, or the last, that starts in that range.
  std::optional<PageHeader> scan(std::uint64_t from, std::uint64_t to, bool backwards) const;
  void check_file_header() const;
  void report_damage(std::uint64_t from, std::uint64_t to) const;

  std::shared_ptr<Shared> shared_;
  std::uint64_t size_ = 0;
  std::optional<PageHeader> tail_;
};

}  // namespace oriel::recording
