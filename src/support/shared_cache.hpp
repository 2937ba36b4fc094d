#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace fusefft {

/// Shares each value among those who ask for it, and makes it once however many threads do so together.
/// A value lives while it is in use or among the last `retained` that were made.
template <class Value>
class SharedCache {
 public:
  explicit SharedCache(std::size_t retained = 0) : retained_(retained) {}

  /// If `make` throws, the next caller tries again.
  template <class Maker>
  std::shared_ptr<Value> get(const std::string& key, const Maker& make) {
    const std::shared_ptr<Entry> entry = find(key);
    const std::scoped_lock lock(entry->making);
    if (!entry->value) entry->value = make();
    return {entry, entry->value.get()};
  }

 private:
  struct Entry {
    std::mutex making;
    std::shared_ptr<Value> value;
  };

  std::shared_ptr<Entry> find(const std::string& key) {
    std::shared_ptr<Entry> evicted;  // destroyed after the lock is released
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<Entry> entry = entries_[key].lock();
    if (entry) return entry;
    entries_[key] = entry = std::make_shared<Entry>();
    std::erase_if(entries_, [](const auto& item) { return item.second.expired(); });
    recent_.push_back(entry);
    if (recent_.size() > retained_) {
      evicted = std::move(recent_.front());
      recent_.pop_front();
    }
    return entry;
  }

  std::size_t retained_;
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<Entry>> entries_;
  std::deque<std::shared_ptr<Entry>> recent_;
};

}  // namespace fusefft
