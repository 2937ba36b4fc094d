#include "cpu/program.hpp"

#include <algorithm>

#include "cpu/unit_roots.hpp"

namespace fusefft::cpu {

template <class Real>
template <class Entry>
const Entry* ProgramWriter<Real>::keep(std::vector<Entry> table) {
  const auto kept = std::make_shared<const std::vector<Entry>>(std::move(table));
  program_.tables.push_back(kept);
  return kept->data();
}

template <class Real>
const Complex<Real>* ProgramWriter<Real>::twiddles(int stage) {
  twiddles_.resize(digits_.stages());
  if (twiddles_[stage] != nullptr) return twiddles_[stage];
  const UnitRoots roots(digits_.block(stage));
  Values table;
  for (int butterfly = 0; butterfly < digits_.block(stage + 1); ++butterfly) {
    for (int bin = 1; bin < digits_.radices()[stage]; ++bin) table.push_back(roots.at<Real>(butterfly * bin));
  }
  return twiddles_[stage] = keep(std::move(table));
}

template <class Real>
void ProgramWriter<Real>::add_stage(Action action, int stage, int first, int blocks, const Complex<Real>* factors) {
  const int radix = digits_.radices()[stage];
  const int butterflies = digits_.block(stage + 1);
  for (int done = 0; done < butterflies; done += digits_.leaf()) {
    program_.steps.push_back({.run = routines_.butterflies.at(radix),
                              .action = action,
                              .count = std::min(butterflies, digits_.leaf()),
                              .factors = factors == nullptr ? nullptr : factors + done * (radix - 1),
                              .first = digits_.slot(first + done),
                              .pitch = digits_.slot(butterflies),
                              .blocks = blocks});
  }
}

template <class Real>
void ProgramWriter<Real>::add_blocks(const Sweep& sweep, int stage, int first, int blocks) {
  if (blocks > 1 && digits_.block(stage) >= digits_.leaf()) {
    for (int block = 0; block < blocks; ++block) add_blocks(sweep, stage, first + block * digits_.block(stage), 1);
    return;
  }
  if (stage + 1 == digits_.stages()) return sweep.innermost(first, blocks);
  if (sweep.splits) add_stage(Action::split, stage, first, blocks, twiddles(stage));
  add_blocks(sweep, stage + 1, first, stage == 0 && sweep.kept > 0 ? sweep.kept : blocks * digits_.radices()[stage]);
  if (sweep.merges) add_stage(Action::merge, stage, first, blocks, twiddles(stage));
}

template <class Real>
void ProgramWriter<Real>::add_transform(Action action, int kept) {
  if (digits_.stages() == 0) return;
  const auto innermost = [&](int first, int blocks) {
    add_stage(Action::butterflies, digits_.stages() - 1, first, blocks, nullptr);
  };
  add_blocks({action == Action::split, action == Action::merge, kept, innermost}, 0, 0, 1);
}

template <class Real>
void ProgramWriter<Real>::add_convolution(const Values& spectrum, const std::function<void()>& at_first_bin) {
  Values by_index(spectrum.size());
  for (int bin = 0; bin < digits_.length(); ++bin) by_index[digits_.index_of_bin(bin)] = spectrum[bin];
  const Complex<Real>* filter = keep(std::move(by_index));
  const int stage = digits_.stages() - 1;
  const int radix = digits_.radices().back();
  const auto innermost = [&](int first, int blocks) {
    const bool is_interrupted = first == 0 && at_first_bin;
    const int apart = radix > largest_convolving_radix ? blocks : static_cast<int>(is_interrupted);
    if (apart > 0) {
      add_stage(Action::butterflies, stage, first, apart, nullptr);
      if (is_interrupted) at_first_bin();
      std::vector<int> slots = points(apart * radix);
      for (int& slot : slots) slot += digits_.slot(first);
      add(Action::multiply, slots, {filter + first, filter + first + apart * radix});
      add_stage(Action::butterflies, stage, first, apart, nullptr);
    }
    first += apart * radix;
    if (apart < blocks) add_stage(Action::convolve, stage, first, blocks - apart, filter + first);
  };
  add_blocks({.splits = true, .merges = true, .innermost = innermost}, 0, 0, 1);
}

template <class Real>
void ProgramWriter<Real>::add(Action action, std::vector<int> slots, Values factors) {
  const auto count = static_cast<int>(slots.size());
  if (count > 0)
    program_.steps.push_back({routines_.pointwise, action, count, keep(std::move(factors)), keep(std::move(slots))});
}

template <class Real>
std::vector<int> ProgramWriter<Real>::points(int count) const {
  std::vector<int> slots(count);
  for (int point = 0; point < count; ++point) slots[point] = digits_.slot(point);
  return slots;
}

template <class Real>
std::vector<int> ProgramWriter<Real>::bins(int count) const {
  std::vector<int> slots(count);
  for (int bin = 0; bin < count; ++bin) slots[bin] = digits_.slot(digits_.index_of_bin(bin));
  return slots;
}

template <class Real>
std::vector<int> ProgramWriter<Real>::all_but(const std::vector<int>& slots) const {
  std::vector<bool> is_taken(digits_.slot_count());
  for (const int slot : slots) is_taken[slot] = true;
  std::vector<int> others = points(digits_.length());
  std::erase_if(others, [&](int slot) { return is_taken[slot]; });
  return others;
}

template <class Real>
Program<Real> ProgramWriter<Real>::finish(const std::vector<int>& inputs, const std::vector<int>& outputs, Real gain) {
  const auto end_of = [](const std::vector<int>& slots) {
    typename Program<Real>::End end{.places = {}, .points = static_cast<int>(slots.size())};
    for (const int slot : slots) end.places.insert(end.places.end(), {2 * slot, 2 * slot + 1});
    return end;
  };
  program_.input = end_of(inputs);
  program_.output = end_of(outputs);
  program_.slot_count = digits_.slot_count();
  program_.gain = gain;
  return std::move(program_);
}

template class ProgramWriter<float>;
template class ProgramWriter<double>;

}  // namespace fusefft::cpu
