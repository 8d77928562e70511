/* The profiling regions by which the tour's program says what it is doing. For C and C++.
 *
 *     tour: default instance      holds a wait for that instance's stream
 *     tour: operation NAME        begins with a wait for the stream of the instance that is given
 *         tour: call              the call itself, without what prepares it or clears up
 *         tour: exception TEXT    the operation threw
 *     tour: end
 *
 * Those two waits go straight to the vendor's runtime, so no id is needed to know an instance. */
#ifndef DC_TOUR_MARKS_H
#define DC_TOUR_MARKS_H

#define DC_TOUR_MARK_DEFAULT "tour: default instance"
#define DC_TOUR_MARK_OPERATION "tour: operation "
#define DC_TOUR_MARK_CALL "tour: call"
#define DC_TOUR_MARK_EXCEPTION "tour: exception "
#define DC_TOUR_MARK_END "tour: end"

#endif
