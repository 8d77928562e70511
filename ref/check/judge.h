/* What the checker's files offer each other:
 *   check.c             takes events, and follows Kokkos's starts and ends
 *   pairing.c           pairs begins with ends
 *   work.c              gives witnessed work to the callback that it belongs to
 *   instances.c         follows instances and their streams
 *   judge.c             the rules about ids
 *   default_instance.c  regions, and the rule about the default instance
 *   memory.c            Views, peers, and the rule about foreign memory
 *   raise.c             makes findings */
#ifndef DC_JUDGE_H
#define DC_JUDGE_H

#include "ref/pairing.h"

/* Sets a fact of the totals, which is news if it was not known. */
void dc_check_note(dc_check *check, bool *fact);

void dc_pairing_interrupt(dc_check *check, const dc_thread *thread);
void dc_pairing_finalize(dc_check *check);

dc_instance *dc_instances_find(dc_check *check, dc_devid id);
void dc_instances_read_id(dc_check *check, dc_open *open);
void dc_instances_note_work(dc_check *check, const dc_open *open);
void dc_instances_note_wait(dc_check *check, const dc_work *work);
bool dc_instances_is_busy(dc_check *check, const dc_instance *instance);
void dc_instances_renumber(dc_check *check);

dc_dialect dc_judge_dialect(const dc_check *check, dc_call call, uint32_t devid);
dc_devid_reading dc_judge_read(const dc_check *check, dc_call call, uint32_t devid);
void dc_judge_id(dc_check *check, dc_open *open);
void dc_judge_work(dc_check *check, dc_open *open);
void dc_judge_end(dc_check *check, dc_open *open);
void dc_judge_suspect(dc_check *check, dc_instance *instance);

void dc_default_judge_begin(dc_check *check, dc_thread *thread, const dc_open *open,
                            const char *label);
void dc_default_note_event(dc_check *check, dc_thread *thread, const dc_event *event);
void dc_default_judge_raw_work(dc_check *check, const dc_thread *thread, const dc_work *work);

void dc_memory_note_view(dc_check *check, uint64_t address, uint64_t size, const char *label);
void dc_memory_forget_view(dc_check *check, uint64_t address);
void dc_memory_note_peer(dc_check *check, const dc_work *work);
void dc_memory_judge_argument(dc_check *check, const dc_open *kernel, const dc_work *work);

/* A finding about a callback, and one about a call that has no id. `work` may be NULL. */
dc_finding dc_raise_about(const dc_open *open, dc_rule rule, const dc_work *work);
dc_finding dc_raise_about_call(dc_call call, dc_rule rule, const dc_work *work);
uint64_t dc_raise_site(const dc_check *check);
void dc_raise_here(dc_check *check, dc_finding *finding);
void dc_raise_held(dc_check *check, const dc_finding *finding); /* it has its site */

#endif
