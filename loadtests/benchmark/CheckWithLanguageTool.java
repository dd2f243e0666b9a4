import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import org.languagetool.JLanguageTool;
import org.languagetool.Languages;

/** Checks each line that it reads, and answers an empty one. Arguments: language, threads. */
public class CheckWithLanguageTool {
  /** Suggestions are computed on demand, and a corrector needs them. */
  private static int suggestions(JLanguageTool checker, String sentence) throws Exception {
    return checker.check(sentence).stream()
        .mapToInt(match -> match.getSuggestedReplacements().size())
        .sum();
  }

  public static void main(String[] arguments) throws Exception {
    var language = Languages.getLanguageForShortCode(arguments[0]);
    var checkers = ThreadLocal.withInitial(() -> new JLanguageTool(language));
    var workers = new ForkJoinPool(Integer.parseInt(arguments[1]));
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    var checks = new ArrayList<ForkJoinTask<Integer>>();
    for (String line : (Iterable<String>) input.lines()::iterator) {
      if (line.isEmpty()) {
        checks.forEach(ForkJoinTask::join);
        System.out.println("checked " + checks.size());
        checks.clear();
      } else {
        checks.add(workers.submit(() -> suggestions(checkers.get(), line)));
      }
    }
  }
}
