(* The C library reads the environment for local time, new processes and its databases, while another task makes it grow. *)
(* test arguments: @mpl procs 2 -- *)
(* test stress: 1000000 *)
val added = ref 0

fun whileGrowing (name, isRight) =
  let
    val (begun, done) = (ref 0, ref 0)
    fun isUp flag = MLton.Parallel.fetchAndAdd flag 0 > 0
    fun raiseFlag flag = ignore (MLton.Parallel.fetchAndAdd flag 1)
    fun add 0 = raiseFlag done
      | add n = (added := !added + 1; MLton.ProcEnv.setenv {name = "V" ^ Int.toString (!added), value = "x"}; add (n - 1))
    fun grow () = if isUp begun then add 3000 else grow ()
    fun look allRight = if isUp done then allRight else look (isRight () andalso allRight)
    val ((), allRight) = ForkJoin.par (grow, fn () => (raiseFlag begun; look (isRight ())))
  in
    print (name ^ (if allRight then ": right\n" else ": wrong\n"))
  end

fun localTime () = Date.fmt "%H %Z" (Date.fromTimeLocal Time.zeroTime)
val usual = localTime ()
val () = whileGrowing ("local time", fn () => localTime () = usual)

val () = whileGrowing ("a new process", fn () =>
  OS.Process.isSuccess (Unix.reap (Unix.execute ("/bin/sh", ["-c", "test \"$V1\" = x"]))))

val () = whileGrowing ("a command", fn () => OS.Process.isSuccess (OS.Process.system "test \"$V1\" = x"))
val () = whileGrowing ("the users", fn () =>
  Posix.SysDB.Passwd.name (Posix.SysDB.getpwuid (Posix.ProcEnv.wordToUid 0w0)) = "root")

(* A look-up lets collections go on, so its name and its result may move meanwhile. *)
val () = whileGrowing ("the groups", fn () =>
  let open Posix.SysDB
  in Posix.ProcEnv.gidToWord (Group.gid (getgrnam (Group.name (getgrgid (Posix.ProcEnv.wordToGid 0w0))))) = 0w0 end)

(* A command holds no lock: this one ends only after the other task has set a variable. *)
fun exists file = OS.FileSys.access (file, [])
fun setOnceRunning () =
  if exists "running" then (MLton.ProcEnv.setenv {name = "V1", value = "y"}; TextIO.closeOut (TextIO.openOut "set"))
  else (OS.Process.sleep (Time.fromMilliseconds 1); setOnceRunning ())
val _ = ForkJoin.par (setOnceRunning, fn () => OS.Process.system ": > running; until test -e set; do sleep 0.01; done")
val () = app (fn entry => print (entry ^ "\n")) (List.filter (String.isPrefix "V1=") (Posix.ProcEnv.environ ()))

fun refusal name = (MLton.ProcEnv.setenv {name = name, value = "x"}; "set") handle OS.SysErr (_, SOME e) => OS.errorName e
val () = app (fn name => print (refusal name ^ "\n")) ["", "A=B"]
