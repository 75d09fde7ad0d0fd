#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

namespace oriel {

/// Page faults are most of the cost of filling a large block. This asks for huge pages in a fresh
/// one, if it holds any.
inline void prefer_huge_pages(void* block, std::size_t size) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (size < 2 * kHugePage) return;
  const std::size_t skip = -reinterpret_cast<std::uintptr_t>(block) % kHugePage;
  madvise(static_cast<std::byte*>(block) + skip, (size - skip) / kHugePage * kHugePage,
          MADV_HUGEPAGE);
}

}  // namespace oriel
