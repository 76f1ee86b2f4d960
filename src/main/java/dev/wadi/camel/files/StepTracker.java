package dev.wadi.camel.files;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.camel.StartupStep;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.reifier.ProcessorReifier;
import org.apache.camel.support.startup.DefaultStartupStepRecorder;

/** Knows which step Camel was building when it failed; its exceptions name only the route. */
final class StepTracker extends DefaultStartupStepRecorder {
    private final Deque<StartupStep> open = new ArrayDeque<>();

    @Override
    public synchronized StartupStep beginStep(Class<?> type, String name, String description) {
        StartupStep step = createStartupStep(type.getSimpleName(), name, description, 0, 0, 0);
        if (type == ProcessorReifier.class) {
            open.push(step);
        }
        return step;
    }

    @Override
    public synchronized void endStep(StartupStep step) {
        open.remove(step);
    }

    /** The line of the innermost step left unfinished, or else of the route's source. Forgets those steps. */
    synchronized int failedLine(RouteDefinition route) {
        int line = open.stream()
                .mapToInt(step -> line(route.getOutputs(), step.getName()))
                .filter(found -> found > 0)
                .findFirst()
                .orElse(route.getInput().getLineNumber());
        open.clear();
        return line;
    }

    private static int line(List<ProcessorDefinition<?>> steps, String id) {
        return steps.stream()
                .mapToInt(step -> id.equals(step.getId()) ? step.getLineNumber() : line(step.getOutputs(), id))
                .max()
                .orElse(0);
    }
}
