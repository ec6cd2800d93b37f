(* Threads and continuations. Both are a function that takes over the stack and runs a thunk in the
   waiting context; a thread's may be used once. Control changes hands inside a critical section,
   which the side that arrives closes. *)

structure Stack :
  sig
    val arrive : (unit -> 'a) -> 'a
    (* For after a call that does not return. *)
    val unreachable : unit -> 'a
    (* Frames belong to the task of ForkJoin.par in which they were captured. It is 0 outside all of those. *)
    val task : unit -> word64
    (* Comes before frames are resumed, within the critical section. It is given their task, and how many locks they held. *)
    val checkTask : word64 * int32 -> unit
  end =
  struct
    val currentTask = _import "smelt_fork_task" : unit -> word64;

    fun task () = if Prim.forks () then currentTask () else 0w0

    (* The frames that are left may hold locks. Outside all tasks no other worker runs, so all can be freed. Within
       one, a scanner that throws to itself must keep its stream. *)
    fun checkTask (owner, locks) =
      if Prim.forks () then
        if task () <> owner then
          (Critical.leave (); raise Fail "a thread or a continuation cannot enter or leave a task of ForkJoin.par")
        else if owner = 0w0 orelse Lock.count () > locks then Lock.abandon ()
        else ()
      else ()

    fun arrive thunk = (Critical.leave (); thunk ())
    fun unreachable () = raise Fail "a thread that was left went on"
  end

(* A functor, so that the test of the capture stands next to it. The compiler tells from that test what
   runs when the frames are resumed, and so which top-level values they need. *)
functor SuspendFn (val capture : unit -> stack) :
  sig
    (* `suspend (leave, arrive)` tail-calls `leave` with a function that comes back here, to tail-call
       `arrive` with its argument. *)
    val suspend : (((unit -> 'a) -> unit) -> 'b) * ((unit -> 'a) -> 'b) -> 'b
  end =
  struct
    val resume = _prim "stack_resume" : stack -> unit;
    val isNull = _prim "is_null" : stack -> bool;

    fun left _ = Stack.unreachable ()

    fun suspend (leave, arrive) =
      let
        val delivered = ref Stack.unreachable
        (* In a cell that is then emptied, or the captured frame would keep all that `leave` reaches alive. *)
        val leaving = ref leave
        val owner = (Stack.task (), Lock.count ())
        val stack = capture ()
      in
        if isNull stack then arrive (!delivered before delivered := Stack.unreachable)
        else (!leaving before leaving := left) (fn thunk => (Stack.checkTask owner; delivered := thunk; resume stack))
      end
  end

structure SuspendOnce = SuspendFn (val capture = _prim "stack_capture" : unit -> stack;)
structure SuspendMany = SuspendFn (val capture = _prim "stack_capture_many" : unit -> stack;)

(* Captured as the program starts, so it holds nothing and is as shallow as a stack can be. Its only
   handler is the top level's. *)
structure EmptyStack :
  sig
    (* Drops the current stack and runs the function, which must not return. *)
    val run : (unit -> unit) -> unit
  end =
  struct
    val capture = _prim "stack_capture_base" : unit -> stack;
    val resume = _prim "stack_resume" : stack -> unit;
    val isNull = _prim "is_null" : stack -> bool;

    val next : (unit -> unit) ref = ref ignore

    fun runNext () =
      let val f = !next
      in next := ignore; Critical.leave (); f (); Stack.unreachable () end

    val empty = let val stack = capture () in if isNull stack then runNext () else stack end

    fun run f = (Stack.checkTask (0w0, 0); next := f; resume empty)
  end

signature MLTON_THREAD =
  sig
    structure AtomicState : sig datatype t = NonAtomic | Atomic of int end
    val atomically : (unit -> 'a) -> 'a
    val atomicBegin : unit -> unit
    val atomicEnd : unit -> unit
    val atomicState : unit -> AtomicState.t

    structure Runnable : sig type t end
    type 'a t
    val atomicSwitch : ('a t -> Runnable.t) -> 'a
    val new : ('a -> unit) -> 'a t
    val prepend : 'a t * ('b -> 'a) -> 'b t
    val prepare : 'a t * 'a -> Runnable.t
    val switch : ('a t -> Runnable.t) -> 'a
  end

structure Threads :>
  sig
    include MLTON_THREAD
    (* For signal handlers: stays in the critical section when this thread goes on. *)
    val preempt : (Runnable.t -> Runnable.t) -> unit
  end =
  struct
    structure AtomicState = struct datatype t = NonAtomic | Atomic of int end
    val atomically = Critical.run
    val atomicBegin = Critical.enter
    val atomicEnd = Critical.leave

    fun atomicState () =
      case Critical.depth () of
        0 => AtomicState.NonAtomic
      | n => AtomicState.Atomic (DefaultIntOps.fromInt32 n)

    type 'a t = ((unit -> 'a) -> unit) option ref
    structure Runnable = struct type t = unit t end

    fun take (thread : 'a t, action) =
      case !thread of
        SOME enter => (thread := NONE; enter)
      | NONE => raise Fail (action ^ " a Dead thread")

    fun new f : 'a t =
      let fun body argument = (f (argument ()) : unit; raise Fail "Thread didn't exit properly")
      in ref (SOME (fn argument => EmptyStack.run (fn () => body argument))) end

    fun prepend (thread, f) : 'b t =
      let val enter = take (thread, "prepend to")
      in ref (SOME (fn argument => enter (fn () => f (argument ())))) end

    fun prepare (thread, value) : Runnable.t =
      let val enter = take (thread, "prepend to")
      in ref (SOME (fn _ => enter (fn () => value))) end

    (* If `choose` raises, this thread goes on from here, and so cannot also be resumed. *)
    fun leaveFor (choose : 'a t -> Runnable.t) enter =
      let
        val wentOn = ref false
        val self = ref (SOME (fn thunk => if !wentOn then raise Fail "switch to a Dead thread" else enter thunk))
      in
        take (choose self, "switch to") ignore handle e => (self := NONE; wentOn := true; Critical.leave (); raise e);
        Stack.unreachable ()
      end

    fun atomicSwitch choose = SuspendOnce.suspend (leaveFor choose, Stack.arrive)
    fun switch choose = (Critical.enter (); atomicSwitch choose)
    fun preempt choose = SuspendOnce.suspend (leaveFor choose, ignore)
  end

structure MLtonThread : MLTON_THREAD = Threads

signature MLTON_CONT =
  sig
    (* The rest of a computation, which waits for a value. *)
    type 'a t
    (* Calls the function with the continuation of this call. *)
    val callcc : ('a t -> 'a) -> 'a
    (* A continuation that calls the function and then ends the program. *)
    val isolate : ('a -> unit) -> 'a t
    (* A continuation that applies the function, and passes its result to the given one. *)
    val prepend : 'a t * ('b -> 'a) -> 'b t
    (* Abandons the present computation, and gives the continuation a value. *)
    val throw : 'a t * 'a -> 'b
    (* Like `throw`, but computes the value within the continuation. *)
    val throw' : 'a t * (unit -> 'a) -> 'b
  end

structure MLtonCont :> MLTON_CONT =
  struct
    type 'a t = (unit -> 'a) -> unit

    fun callcc f = SuspendMany.suspend (f, Stack.arrive)
    fun throw' (k : 'a t, thunk) = (Critical.enter (); k thunk; Stack.unreachable ())
    fun throw (k, value) = throw' (k, fn () => value)
    fun prepend (k : 'a t, f) thunk = k (fn () => f (thunk ()))
    fun isolate f thunk = EmptyStack.run (fn () => (f (thunk ()) : unit; TopLevel.exit ()))
  end
