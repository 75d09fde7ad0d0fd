// Large primitives wait here in parts, each for a group of threads. So that no thread has to write
// thousands of entries, the largest go in a second queue, whose entries stand for many parts each.
#include "shaders/geometry/compute/primitive.glsl"

layout(std430, binding = kQueueStorage) restrict buffer Queue { Queued queue[]; };

// A part is drawn a cell at a time, with a thread for each pixel.
const ivec2 kCell = ivec2(8, 4);
const uint kCellArea = kCell.x * kCell.y;
const uint kCellsInPart = 32;
const uint kMostWideEntries = 256;

// False if the queue is full, and the thread must draw the primitive by itself.
bool enqueue(Entry primitive, ivec2 size) {
  uvec2 cells = (size + kCell - 1) / kCell;
  uint parts = (cells.x * cells.y + kCellsInPart - 1) / kCellsInPart;
  uint wide = uint(parts > kWideParts);
  uint entries = wide != 0 ? min((parts + kWideParts - 1) / kWideParts, kMostWideEntries) : parts;
  uint room = wide != 0 ? kWideQueueSize : kQueueSize;
  if (counters.queued[wide] >= room) return false;
  uint first = atomicAdd(counters.queued[wide], entries);
  bool fits = first + entries <= room;
  for (uint entry = 0; entry < entries && first + entry < room; ++entry) {
    queue[wide * kQueueSize + first + entry] = Queued(
        primitive.number, primitive.place | primitive.list << 30, fits ? entry | entries << 16 : 0);
  }
  return fits;
}

uint wide_parts() { return min(counters.queued[1], kWideQueueSize) * kWideParts; }

uint queued_parts() { return wide_parts() + min(counters.queued[0], kQueueSize); }

Queued queued_part(uint index) {
  if (index >= wide_parts()) return queue[index - wide_parts()];
  Queued entry = queue[kQueueSize + index / kWideParts];
  entry.part = entry.part * kWideParts + index % kWideParts;
  return entry;
}
