// llvmpipe takes its textures from posix_memalign and clears them at once, on the thread that
// draws. With small pages, a robot's textures cost a third of a second of faults. So the program's
// own definition takes the place of the C library's. glibc 2.36's tunable for this has no effect.
#include <malloc.h>

#include <bit>
#include <cerrno>
#include <cstdlib>

#include "protocol/huge_pages.hpp"

extern "C" int posix_memalign(void** memory, std::size_t alignment, std::size_t size) noexcept {
  if (!std::has_single_bit(alignment) || alignment < sizeof(void*)) return EINVAL;
  void* block = memalign(alignment, size);
  if (block == nullptr) return ENOMEM;
  // Smaller ones are render targets, which were slower to draw in with huge pages.
  constexpr std::size_t kLeast = std::size_t{64} << 20;
  if (size >= kLeast) oriel::prefer_huge_pages(block, size);
  *memory = block;
  return 0;
}
