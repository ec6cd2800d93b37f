(* Locks on the Basis's own state. In a program that does not fork nothing is left of them. *)

structure Lock :>
  sig
    type t
    val new : unit -> t
    (* One worker at a time runs such a function, which may take the same lock again. Its forks run in turn. *)
    val hold : t * (unit -> 'a) -> 'a
    (* How many the caller holds. *)
    val count : unit -> int32
    (* Frees the caller's locks, as it may never come back to them. *)
    val abandon : unit -> unit
  end =
  struct
    (* Its holder's mark. *)
    type t = word64 ref
    val nobody : word64 = 0w0

    val ownMark = _import "smelt_lock_mark" : unit -> word64;
    val isAbandoned = _import "smelt_lock_is_abandoned" : word64 -> bool;
    val abandonOwn = _import "smelt_abandon_own_locks" : unit -> unit;
    val noteTaken = _import "smelt_lock_taken" : unit -> unit;
    val noteFreed = _import "smelt_lock_freed" : unit -> unit;
    val countHeld = _import "smelt_lock_count" : unit -> int32;
    val yield = _import "sched_yield" : unit -> int32;
    val sleep = _import "smelt_sleep_ns" blocking : int64 -> int64;
    val poll = _prim "poll" : unit -> unit;

    fun new () = ref nobody
    fun count () = if Prim.forks () then countHeld () else 0
    fun abandon () = if Prim.forks () then abandonOwn () else ()

    (* The holder may be waiting for a collection, or for input that is long in coming. *)
    val yields : int64 = 64
    val longestNap : int64 = 1000000
    fun pause attempts =
      ( poll ()
      ; if attempts < yields then ignore (yield ())
        else ignore (sleep (if attempts < longestNap div 1000 then attempts * 1000 else longestNap)) )

    (* False if the caller has it already. *)
    fun acquire lock =
      let
        fun try (free, attempts) =
          let
            val me = ownMark ()
            val holder = Prim.compareSwap (lock, free, me)
          in
            if holder = free then (noteTaken (); true)
            else if holder = me then false
            else if holder = nobody orelse isAbandoned holder then try (holder, attempts)
            else (pause attempts; try (nobody, attempts + 1))
          end
      in
        try (nobody, 0)
      end

    (* A swap, so that the next holder sees what this one wrote. A lock that was abandoned meanwhile may be another's. *)
    fun release lock =
      let val me = ownMark () in if Prim.compareSwap (lock, me, nobody) = me then noteFreed () else () end

    fun holding (lock, f) =
      let
        val isOutermost = acquire lock
        fun leave () = if isOutermost then release lock else ()
        val result = f () handle e => (leave (); raise e)
      in
        leave (); result
      end

    fun hold (lock, f) = if Prim.forks () then holding (lock, f) else f ()
  end
