#pragma once

#include <atomic>
#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace fusefft {

/// Shares each value among those who ask for it, and makes it once however many threads do so together.
/// A value lives while it is in use, or among those asked for last whose weights add up to `retained`.
template <class Value>
class SharedCache {
 public:
  explicit SharedCache(std::size_t retained = 0) : retained_(retained) {}

  /// If `make` throws, the next caller tries again.
  template <class Maker>
  std::shared_ptr<Value> get(const std::string& key, const Maker& make, std::size_t weight = 1) {
    const std::shared_ptr<Entry> entry = find(key, weight);
    const std::scoped_lock lock(entry->making);
    if (!entry->value) entry->value = make();
    entry->is_made = true;
    return {entry, entry->value.get()};
  }

  /// Null unless the value is made. It never waits for that.
  std::shared_ptr<Value> peek(const std::string& key) {
    std::shared_ptr<Entry> entry;  // destroyed after the lock is released
    const std::scoped_lock lock(mutex_);
    if (const auto found = entries_.find(key); found != entries_.end()) entry = found->second.lock();
    if (!entry || !entry->is_made) return nullptr;
    if (entry->weight > 0) recent_.splice(recent_.end(), recent_, entry->place);
    return {entry, entry->value.get()};
  }

  /// Lets go of the values that are not in use.
  void forget() {
    Entries evicted;  // destroyed after the lock is released
    const std::scoped_lock lock(mutex_);
    evict(0, evicted);
  }

 private:
  struct Entry;
  using Entries = std::list<std::shared_ptr<Entry>>;

  struct Entry {
    std::mutex making;
    std::shared_ptr<Value> value;
    std::atomic<bool> is_made = false;
    std::size_t weight = 0;  ///< 0 unless it is among the recent ones.
    typename Entries::iterator place;
  };

  std::shared_ptr<Entry> find(const std::string& key, std::size_t weight) {
    Entries evicted;  // destroyed after the lock is released
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<Entry> entry = entries_[key].lock();
    if (!entry) {
      entries_[key] = entry = std::make_shared<Entry>();
      std::erase_if(entries_, [](const auto& item) { return item.second.expired(); });
    }
    if (entry->weight > 0) {
      recent_.splice(recent_.end(), recent_, entry->place);
    } else if (weight <= retained_) {
      entry->place = recent_.insert(recent_.end(), entry);
      total_ += entry->weight = weight;
    }
    evict(retained_, evicted);
    return entry;
  }

  void evict(std::size_t most, Entries& evicted) {
    while (total_ > most) {
      total_ -= std::exchange(recent_.front()->weight, 0);
      evicted.splice(evicted.end(), recent_, recent_.begin());
    }
  }

  std::size_t retained_;
  std::size_t total_ = 0;
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<Entry>> entries_;
  Entries recent_;
};

}  // namespace fusefft
