(* Local time across a change to summer time, explicit offsets, and dates before 1970. *)
fun line words = print (String.concatWith " | " words ^ "\n")
val () = MLton.ProcEnv.setenv {name = "TZ", value = "EST5EDT,M3.2.0,M11.1.0"}
fun dst date = case Date.isDst date of NONE => "unknown" | SOME on => Bool.toString on
val seconds = IntInf.toString o Time.toSeconds

val () = app (fn instant => let val date = Date.fromTimeLocal (Time.fromSeconds instant)
                            in line [Date.fmt "%Y-%m-%d %H:%M:%S %Z" date, dst date, seconds (Date.toTime date)] end)
  [1615705199, 1615705200, 1636264799, 1636264800]

fun noon (month, offset) = Date.date {year = 2021, month = month, day = 1, hour = 12, minute = 0, second = 0, offset = offset}
val () = app (fn date => line [Date.toString date, dst date, seconds (Date.toTime date),
                               case Date.offset date of NONE => "local" | SOME west => seconds west])
  [noon (Date.Jan, NONE), noon (Date.Jul, NONE), noon (Date.Jul, SOME (Time.fromSeconds 3600)),
   noon (Date.Jul, SOME (Time.fromSeconds ~7200)), noon (Date.Jul, SOME (Time.fromSeconds 90000))]

val () = app (fn instant => line [Date.fmt "%a %d %B %Y %X, day %j, week %U, %q" (Date.fromTimeUniv (Time.fromSeconds instant))])
  [~1, ~2208988800, 7258118399]
